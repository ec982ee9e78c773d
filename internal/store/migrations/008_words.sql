-- +goose Up

-- All that customers write or say is a reply, whatever its channel, and belongs to an order. It has no
-- attempt if it answers no question, and no order if its sender has none open.
ALTER TABLE replies
    DROP CONSTRAINT replies_attempt_id_fkey,
    ADD COLUMN order_id text NOT NULL DEFAULT '',
    ADD COLUMN customer_no bigint REFERENCES customers ON DELETE CASCADE, -- set only if it has no order
    ADD COLUMN via text NOT NULL DEFAULT 'link', -- or 'staff', or a channel
    ADD COLUMN update_id bigint NOT NULL DEFAULT 0, -- Telegram's. One message has a row for each of its sender's orders.
    ADD COLUMN is_unread boolean NOT NULL DEFAULT false,
    ADD COLUMN read_by text NOT NULL DEFAULT '';
UPDATE replies SET via = 'staff' WHERE heard_by <> '';
INSERT INTO replies (attempt_id, plan_id, at, words, link, heard_by, decides, via, update_id)
SELECT attempt_id, '', at, words, '', '', false, 'telegram', update_id FROM asides ORDER BY at;
DROP TABLE asides;
UPDATE replies r SET order_id = o.order_id, is_unread = o.state = 'open' AND NOT r.decides AND r.via <> 'staff'
FROM attempts a JOIN orders o USING (order_id) WHERE a.attempt_id = r.attempt_id;
CREATE INDEX ON replies (order_id);
CREATE INDEX ON replies (at) WHERE is_unread;
CREATE INDEX ON replies (update_id) WHERE update_id <> 0;
CREATE TRIGGER announce_change AFTER INSERT OR UPDATE ON replies EXECUTE FUNCTION announce_change();

-- What a swap was agreed on, so that a hold can say what has changed. See kitchen.is_indexed for the empty ones.
ALTER TABLE attempts ALTER COLUMN terms DROP DEFAULT;
ALTER TABLE attempts ALTER COLUMN terms DROP NOT NULL;
ALTER TABLE attempts ALTER COLUMN terms TYPE jsonb USING CASE WHEN terms <> '' THEN '{}'::jsonb END;

ALTER TABLE case_orders ADD COLUMN what_changed text NOT NULL DEFAULT ''; -- since its swap was agreed

ALTER TABLE cases ADD COLUMN cleared_notes jsonb; -- by order: notes that staff have found to be no obstacle

-- The open orders that hold what their customers cannot have.
CREATE TABLE unsuitable_orders (
    order_id    text PRIMARY KEY,
    findings    jsonb NOT NULL,
    accepted_by text NOT NULL -- the owner who said to make it all the same, if one has
);

-- Each new need of a case for the owner, until it is gathered into an alert. Rows are only added and
-- taken, so orders that are carried out side by side do not compete. Words about no case have an empty one.
CREATE TABLE owner_needs (
    need_no bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    case_id text NOT NULL,
    need    text NOT NULL
);
ALTER TABLE alerts DROP CONSTRAINT alerts_case_id_fkey, ADD COLUMN needs text[] NOT NULL DEFAULT '{}';
UPDATE alerts SET needs = '{planned}' WHERE kind = 'orders';

-- Every order that is read looks its customer up. After an import, each key would scan the whole pending list.
DROP INDEX customers_keys_idx;
CREATE INDEX ON customers USING gin (keys) WITH (fastupdate = off);

-- Until it is set, the customers' keys, the agreed terms and the unsuitable orders have yet to be worked
-- out from the records. That takes the engine, so the product does it when it next starts.
ALTER TABLE kitchen ADD COLUMN is_indexed boolean NOT NULL DEFAULT false;
ALTER TABLE kitchen ALTER COLUMN is_indexed SET DEFAULT true;

-- Addresses are kept by channel, so that a new channel needs no new column. A customer with none has null.
ALTER TABLE customers ADD COLUMN addresses jsonb;
UPDATE customers SET addresses = jsonb_build_object('telegram', telegram) WHERE telegram <> '';
ALTER TABLE customers DROP COLUMN telegram;
CREATE INDEX ON customers USING gin (addresses jsonb_path_ops) WITH (fastupdate = off);
ALTER TABLE users ADD COLUMN addresses jsonb NOT NULL DEFAULT '{}';
UPDATE users SET addresses = jsonb_strip_nulls(jsonb_build_object('telegram', nullif(telegram, ''), 'email', nullif(email, '')));
ALTER TABLE users DROP COLUMN telegram, DROP COLUMN email;

-- The time that the product goes by. Only tests set an offset: see package clock.
CREATE FUNCTION clock_offset() RETURNS interval LANGUAGE sql STABLE
    AS $$ SELECT coalesce(nullif(current_setting('promisepatch.clock_offset', true), '')::interval, '0') $$;
CREATE FUNCTION product_now() RETURNS timestamptz LANGUAGE sql STABLE AS $$ SELECT now() + clock_offset() $$;
ALTER TABLE alerts ALTER COLUMN owed_at SET DEFAULT product_now();
ALTER TABLE attempts ALTER COLUMN opened_at SET DEFAULT product_now();
ALTER TABLE audit ALTER COLUMN at SET DEFAULT product_now();
ALTER TABLE cases ALTER COLUMN looked_at SET DEFAULT product_now();
ALTER TABLE checklists ALTER COLUMN at SET DEFAULT product_now();
ALTER TABLE doorbells ALTER COLUMN at SET DEFAULT product_now();
ALTER TABLE facts ALTER COLUMN at SET DEFAULT product_now();
ALTER TABLE looks_due ALTER COLUMN at SET DEFAULT product_now();
ALTER TABLE movements ALTER COLUMN at SET DEFAULT product_now();
ALTER TABLE password_tries ALTER COLUMN at SET DEFAULT product_now();
ALTER TABLE tokens ALTER COLUMN made_at SET DEFAULT product_now();
ALTER TABLE plans ALTER COLUMN offered_at SET DEFAULT clock_timestamp() + clock_offset();
