<?xml version="1.0" encoding="UTF-8"?>
<beans xmlns="https://jakarta.ee/xml/ns/jakartaee" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
       xsi:schemaLocation="https://jakarta.ee/xml/ns/jakartaee https://jakarta.ee/xml/ns/jakartaee/beans_4_0.xsd"
       version="4.0" bean-discovery-mode="annotated">
  <scan>
    <exclude name="cauril.webhooks.internal.health.ReadinessCheck">
      <if-class-not-available name="org.eclipse.microprofile.health.HealthCheck"/>
    </exclude>
  </scan>
</beans>
