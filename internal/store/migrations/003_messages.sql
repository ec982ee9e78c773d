-- +goose Up

-- What an owner is to be told of a case. A row stays when it is settled, so that she is told only once.
CREATE TABLE alerts (
    case_id   text NOT NULL REFERENCES cases,
    kind      text NOT NULL CHECK (kind IN ('plan', 'orders')),
    round     integer NOT NULL, -- of a plan
    user_name text NOT NULL REFERENCES users,
    owed_at   timestamptz NOT NULL DEFAULT now(),
    delivery  jsonb,
    settled   boolean NOT NULL DEFAULT false,
    PRIMARY KEY (case_id, kind, round, user_name)
);

ALTER TABLE doorbells ADD COLUMN is_alert boolean NOT NULL DEFAULT false;

-- A code that binds a Telegram chat to a customer or to an owner, once.
CREATE TABLE invitations (
    code_digest bytea PRIMARY KEY,
    customer_no bigint UNIQUE REFERENCES customers ON DELETE CASCADE,
    user_name   text UNIQUE REFERENCES users,
    expires_at  timestamptz NOT NULL,
    CHECK ((customer_no IS NULL) <> (user_name IS NULL))
);
CREATE INDEX ON customers (telegram);

-- What a customer typed to the bot. Staff see it, and it decides nothing.
CREATE TABLE asides (
    attempt_id text NOT NULL REFERENCES attempts,
    update_id  bigint NOT NULL, -- Telegram's, which may bring it twice
    at         timestamptz NOT NULL,
    words      text NOT NULL,
    PRIMARY KEY (attempt_id, update_id)
);

CREATE TRIGGER announce_change AFTER INSERT ON asides EXECUTE FUNCTION announce_change();
CREATE TRIGGER announce_change AFTER UPDATE ON alerts EXECUTE FUNCTION announce_change();
CREATE TRIGGER announce_change AFTER UPDATE OF mailing ON attempts FOR EACH ROW WHEN (OLD.mailing <> NEW.mailing) EXECUTE FUNCTION announce_change();
