-- Only MariaDB executes the comment at the end of each table. It makes id comparison exact, as in the other databases.
CREATE TABLE IF NOT EXISTS shop_order (
    id VARCHAR(255) PRIMARY KEY,
    version BIGINT NOT NULL,
    paid DECIMAL(38, 10) NOT NULL,
    refunded DECIMAL(38, 10) NOT NULL,
    currency VARCHAR(255),
    progress VARCHAR(32) NOT NULL,
    progress_millis BIGINT NOT NULL
) /*M! COLLATE utf8mb4_nopad_bin */;

CREATE TABLE IF NOT EXISTS shop_payment (
    id VARCHAR(255) PRIMARY KEY,
    order_id VARCHAR(255) NOT NULL,
    collected BOOLEAN NOT NULL
) /*M! COLLATE utf8mb4_nopad_bin */;

CREATE TABLE IF NOT EXISTS shop_refund (
    id VARCHAR(255) PRIMARY KEY
) /*M! COLLATE utf8mb4_nopad_bin */;
