package com.example.shop;

public record Refund(String paymentId, long amount) {}
