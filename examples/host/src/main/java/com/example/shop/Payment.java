package com.example.shop;

public record Payment(String id, String orderId, long amount) {}
