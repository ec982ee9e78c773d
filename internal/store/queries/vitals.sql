-- name: Vitals :one
-- Each wait is that of the one which has waited longest, in seconds.
SELECT
    coalesce(extract(epoch FROM product_now() - (SELECT min(d.at) FROM doorbells d)), 0)::float8 AS signal_wait,
    coalesce(extract(epoch FROM product_now() - least(
        (SELECT min(c.said_at) FROM cases c WHERE c.phase = 'reading' OR c.phase = 'recorded' AND NOT c.planned),
        (SELECT min(c.confirm_by) FROM cases c WHERE c.phase = 'recorded' AND c.confirm_by < product_now()),
        (SELECT min(coalesce(r.at, CASE WHEN a.asked THEN (a.proposal ->> 'deadline')::timestamptz ELSE a.opened_at END))
         FROM attempts a LEFT JOIN replies r ON r.attempt_id = a.attempt_id AND r.decides
         WHERE a.state = 'open' AND a.stalled_at IS NULL AND (a.asked OR a.mailing = '{}')),
        product_now())), 0)::float8 AS work_wait,
    coalesce(extract(epoch FROM product_now() - (SELECT coalesce(k.orders_read_at, k.loaded_at) FROM kitchen k)), 0)::float8 AS orders_age,
    (SELECT count(*) FROM attempts a WHERE a.state IN ('open', 'writing') AND a.stalled_at IS NOT NULL AND NOT a.abandoned)::float8 AS stalled,
    (SELECT count(*) FROM attempts a WHERE a.state = 'open' AND NOT a.asked AND a.mailing ? 'tries')::float8 AS undelivered,
    (SELECT count(*) FROM uncertain_orders u JOIN case_orders o USING (case_id, order_id) WHERE o.in_charge)::float8 AS uncertain,
    (SELECT count(*) FROM case_orders o WHERE o.in_charge AND o.state = 'escalated')::float8 AS held;
