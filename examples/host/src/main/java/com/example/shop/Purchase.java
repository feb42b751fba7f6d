package com.example.shop;

import cauril.webhooks.DoNotRetryException;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

/// An order. The checkout inserts it when it creates the payment.
@Entity
@Table(name = "purchase")
public class Purchase {
    @Id
    private String id;

    /// The Cauril account that has the payment.
    private String account;

    @Column(name = "payment_id")
    private String paymentId;

    @Column(name = "payment_status")
    private String paymentStatus;

    private long balance;

    public void addPayment(long amount) {
        balance += amount;
    }

    public void addRefund(long amount) {
        if (amount <= 0) {
            throw new DoNotRetryException("The refund amount of order " + id + " is not positive");
        }
        if (amount > balance) {
            throw new IllegalStateException("The refund amount exceeds the balance of order " + id);
        }
        balance -= amount;
    }

    public void setPaymentStatus(String paymentStatus) {
        this.paymentStatus = paymentStatus;
    }
}
