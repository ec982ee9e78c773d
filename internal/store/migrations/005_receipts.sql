-- +goose Up

-- The audit is chained in strands: one for each order of a case, and one for the case itself. So the orders of a
-- case never compete for a row. The head is kept here too, or a strand's last entry could go unnoticed.
CREATE TABLE strands (
    case_id  text NOT NULL,
    order_id text NOT NULL,
    entries  integer NOT NULL,
    head     text NOT NULL,
    PRIMARY KEY (case_id, order_id)
);

ALTER TABLE audit
    ADD COLUMN position integer NOT NULL DEFAULT 0, -- in its strand
    ADD COLUMN digest text NOT NULL DEFAULT '';

-- receipt.Entry.Chained works out the same digest. Of two transactions that add to one strand, the later starts again.
-- It runs as the tables' owner, since the product's own role may not move a head.
-- +goose StatementBegin
CREATE FUNCTION chain_entry() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    nul constant bytea := decode('00', 'hex');
    entry constant bytea := nul || convert_to(NEW.case_id, 'UTF8') || nul || convert_to(NEW.order_id, 'UTF8')
        || nul || convert_to(to_char(NEW.at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"'), 'UTF8')
        || nul || convert_to(NEW.event, 'UTF8') || nul || convert_to(NEW.actor, 'UTF8') || nul || convert_to(NEW.detail, 'UTF8');
BEGIN
    INSERT INTO strands AS s VALUES (NEW.case_id, NEW.order_id, 1, encode(sha256(entry), 'hex'))
    ON CONFLICT (case_id, order_id) DO UPDATE SET entries = s.entries + 1, head = encode(sha256(convert_to(s.head, 'UTF8') || entry), 'hex')
    RETURNING s.entries, s.head INTO NEW.position, NEW.digest;
    RETURN NEW;
END $$;
-- +goose StatementEnd

CREATE TRIGGER chain BEFORE INSERT ON audit FOR EACH ROW EXECUTE FUNCTION chain_entry();

-- Entries that are already there are entered again, and so chained.
ALTER TABLE audit DISABLE TRIGGER append_only;
WITH earlier AS (DELETE FROM audit RETURNING *)
INSERT INTO audit OVERRIDING SYSTEM VALUE SELECT * FROM earlier ORDER BY entry_no;
ALTER TABLE audit ENABLE TRIGGER append_only;

ALTER TABLE attempts ADD COLUMN passing jsonb; -- what its receipt will need of the last time that the ten checks passed

CREATE TABLE receipts (
    attempt_id text PRIMARY KEY REFERENCES attempts,
    receipt_no bigint NOT NULL GENERATED ALWAYS AS IDENTITY,
    case_id    text NOT NULL,
    order_id   text NOT NULL,
    document   json NOT NULL, -- not jsonb, which would shuffle its parts
    seal       jsonb NOT NULL
);
CREATE INDEX ON receipts (case_id, order_id);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON receipts EXECUTE FUNCTION refuse_change();

-- A receipt signs only salted digests of these, so they can be erased.
CREATE TABLE receipt_words (
    attempt_id text PRIMARY KEY REFERENCES receipts,
    personal   jsonb NOT NULL
);

-- The orders of which nobody can say whether a case's write reached them, until a later fix is read back.
CREATE INDEX ON attempts (case_id) WHERE ending = 'uncertain' OR state = 'writing' AND abandoned;
CREATE VIEW uncertain_orders AS
SELECT DISTINCT a.case_id, a.order_id FROM attempts a WHERE (a.ending = 'uncertain' OR a.state = 'writing' AND a.abandoned)
    AND NOT EXISTS (SELECT FROM attempts later WHERE later.order_id = a.order_id AND later.opened_at > a.opened_at AND later.state = 'recovered' AND later.writes > 0);
