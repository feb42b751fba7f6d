package com.example.shop;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import jakarta.persistence.PersistenceContext;

@ApplicationScoped
public class PurchaseRepository {
    @PersistenceContext
    EntityManager entityManager;

    /// Blocks while another transaction holds the row lock. Throws `NoResultException` if no order has `paymentId` yet,
    /// so that the event is retried.
    public Purchase lockByPaymentId(String account, String paymentId) {
        return entityManager
                .createQuery(
                        "SELECT p FROM Purchase p WHERE p.account = :account AND p.paymentId = :id", Purchase.class)
                .setParameter("account", account)
                .setParameter("id", paymentId)
                .setLockMode(LockModeType.PESSIMISTIC_WRITE)
                .getSingleResult();
    }
}
