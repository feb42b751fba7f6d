-- The rows that release 0.1.0 wrote for one event in each state, before its node was killed. The node name and the
-- operator name are replaced, and each stack trace is truncated to its first line.

INSERT INTO cauril_event (seq, object_key, created, received, digest, livemode, id, type, object_id, body) VALUES
    (1, 3094707457283235636, 1799418423243000000, 1799418423975, -4202702390835579468, TRUE, 'evt_done', 'payment.succeeded', 'obj_done', '{"id":"evt_done","type":"payment.succeeded","api_version":"sample","created_at":"2027-01-08T14:27:03.243Z","livemode":true,"data":{"object":{"id":"obj_done","order_id":"order_1001","amount":4990,"currency":"USD","status":"succeeded"}}}'),
    (3, 4706564738872131389, 1799418424459000000, 1799418424472, 9114297133448110074, FALSE, 'evt_skipped', 'invoice.paid', 'obj_skipped', '{"id":"evt_skipped","type":"invoice.paid","api_version":"sample","created_at":"2027-01-08T14:27:04.459Z","livemode":false,"data":{"object":{"id":"obj_skipped","subscription_id":"sub_1001","amount":990,"currency":"USD","status":"paid"}}}'),
    (4, 2622840701598210713, 1799418424483000000, 1799418424498, -2319678955758357220, TRUE, 'evt_dead', 'payment.failed', 'obj_dead', '{"id":"evt_dead","type":"payment.failed","api_version":"sample","created_at":"2027-01-08T14:27:04.483Z","livemode":true,"data":{"object":{"id":"obj_dead","order_id":"order_1001","amount":4990,"currency":"USD","status":"failed","failure_code":"card_declined","then":"do-not-retry"}}}'),
    (5, 1211958224985480753, 1799418424737000000, 1799418424750, -9169461999781877375, TRUE, 'evt_dismissed', 'payout.paid', 'obj_dismissed', '{"id":"evt_dismissed","type":"payout.paid","api_version":"sample","created_at":"2027-01-08T14:27:04.737Z","livemode":true,"data":{"object":{"id":"obj_dismissed","then":"do-not-retry"}}}'),
    (6, -3169912561436262014, 1799418424893000000, 1799418424906, -4915228420012085188, TRUE, 'evt_erased', 'payment.created', 'obj_erased', NULL),
    (7, 428635276740985067, 1799418425105000000, 1799418425123, -3615580765043408281, TRUE, 'evt_failing', 'refund.succeeded', 'obj_failing', '{"id":"evt_failing","type":"refund.succeeded","api_version":"sample","created_at":"2027-01-08T14:27:05.105Z","livemode":true,"data":{"object":{"id":"obj_failing","payment_id":"pay_1001","amount":4990,"currency":"USD","status":"succeeded","then":"throw"}}}'),
    (8, -6112703847601529888, 1799418427770000000, 1799418427785, -6411774917391207443, TRUE, 'evt_paused', 'subscription.created', 'obj_paused', '{"id":"evt_paused","type":"subscription.created","api_version":"sample","created_at":"2027-01-08T14:27:07.770Z","livemode":true,"data":{"object":{"id":"obj_paused","customer_id":"cus_1001","plan":"basic","status":"active"}}}'),
    (9, 1476324099816948798, 1799418427805000000, 1799418427822, 5577821691067502888, TRUE, 'evt_running', 'payment.succeeded', 'obj_running', '{"id":"evt_running","type":"payment.succeeded","api_version":"sample","created_at":"2027-01-08T14:27:07.805Z","livemode":true,"data":{"object":{"id":"obj_running","order_id":"order_1001","amount":4990,"currency":"USD","status":"succeeded","latch":"x"}}}'),
    (10, 1476324099816948798, 1799418427845000000, 1799418427872, -362530196794152830, TRUE, 'evt_queued', 'payment.canceled', 'obj_running', '{"id":"evt_queued","type":"payment.canceled","api_version":"sample","created_at":"2027-01-08T14:27:07.845Z","livemode":true,"data":{"object":{"id":"obj_running","order_id":"order_1001","amount":4990,"currency":"USD","status":"canceled"}}}');

INSERT INTO cauril_work (seq, object_key, place, due, node, token, attempts, failures, crashes, started, state, cause) VALUES
    (3, 4706564738872131389, 1799418424459000000, NULL, 0, 4007710445310188289, 0, 0, 0, FALSE, 'skipped', NULL),
    (4, 2622840701598210713, 1799418424483000000, NULL, 0, 0, 1, 1, 0, FALSE, 'dead', 'cauril.webhooks.DoNotRetryException in cauril.webhooks.fixture.observer.ObserverScript.injectFailure'),
    (5, 1211958224985480753, 1799418424737000000, NULL, 0, 0, 1, 1, 0, FALSE, 'dismissed', 'cauril.webhooks.DoNotRetryException in cauril.webhooks.fixture.observer.ObserverScript.injectFailure'),
    (7, 428635276740985067, 1799418425105000000, 1799422292019, 0, 0, 1, 1, 0, FALSE, 'pending', 'java.lang.IllegalStateException in cauril.webhooks.fixture.observer.ObserverScript.injectFailure'),
    (8, -6112703847601529888, 1799418427770000000, NULL, 0, 0, 0, 0, 0, FALSE, 'pending', NULL),
    (9, 1476324099816948798, 1799418427805000000, 1799418427822, 4007710445310188286, 4007710445310188299, 0, 0, 0, FALSE, 'pending', NULL),
    (10, 1476324099816948798, 1799418427845000000, 1799418427872, 0, 4007710445310188301, 0, 0, 0, FALSE, 'pending', NULL);

INSERT INTO cauril_attempt (seq, started, millis, n, outcome, node, cause, error) VALUES
    (1, 1799418424020, 118, 1, 'done', 'node-1', NULL, NULL),
    (4, 1799418424508, 35, 1, 'failed', 'node-1', 'cauril.webhooks.DoNotRetryException in cauril.webhooks.fixture.observer.ObserverScript.injectFailure', 'cauril.webhooks.DoNotRetryException: As scripted'),
    (5, 1799418424764, 19, 1, 'failed', 'node-1', 'cauril.webhooks.DoNotRetryException in cauril.webhooks.fixture.observer.ObserverScript.injectFailure', 'cauril.webhooks.DoNotRetryException: As scripted'),
    (6, 1799418424918, 23, 1, 'done', 'node-1', NULL, NULL),
    (7, 1799418425131, 17, 1, 'failed', 'node-1', 'java.lang.IllegalStateException in cauril.webhooks.fixture.observer.ObserverScript.injectFailure', 'java.lang.IllegalStateException: As scripted');

INSERT INTO cauril_conflict (seq, digest, copies, last_seen) VALUES
    (1, -5971440443749755971, 1, 1799418424441);

INSERT INTO cauril_node (id, heartbeat, name) VALUES
    (4007710445310188286, 1799418431874, 'node-1');

INSERT INTO cauril_pause (type) VALUES
    ('subscription.created');

INSERT INTO cauril_action (n, taken, seq, events, verified, who, kind, target) VALUES
    (1, 1799418424865, 5, 1, FALSE, 'admin', 'dismiss', 'evt_dismissed'),
    (2, 1799418425083, 6, 1, FALSE, 'admin', 'erase', 'evt_erased'),
    (3, 1799418425250, NULL, 0, FALSE, 'admin', 'pause', 'subscription.created');

INSERT INTO cauril_traffic (started, received, done, failed) VALUES
    (1799418420000, 9, 2, 3);
