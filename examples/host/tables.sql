CREATE TABLE purchase (
    id             VARCHAR(64) PRIMARY KEY,
    account        VARCHAR(40) NOT NULL,
    payment_id     VARCHAR(64),
    payment_status VARCHAR(32),
    balance        BIGINT DEFAULT 0 NOT NULL,
    UNIQUE (account, payment_id)
);
