<?xml version="1.0" encoding="UTF-8"?>
<persistence xmlns="https://jakarta.ee/xml/ns/persistence" version="3.0">
  <persistence-unit name="shop">
    <!-- Must equal cauril.webhook.datasource, so that an order and its event commit in one transaction. -->
    <jta-data-source>java:app/jdbc/cauril</jta-data-source>
    <class>cauril.webhooks.demo.shop.Order</class>
    <class>cauril.webhooks.demo.shop.Payment</class>
    <class>cauril.webhooks.demo.shop.Refund</class>
    <exclude-unlisted-classes>true</exclude-unlisted-classes>
    <!-- With a shared cache, a node would not see the updates of other nodes. -->
    <shared-cache-mode>NONE</shared-cache-mode>
  </persistence-unit>
</persistence>
