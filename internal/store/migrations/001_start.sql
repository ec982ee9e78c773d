-- +goose Up

-- Several installations may share one Temporal; each has a task queue named after this id.
CREATE TABLE installation (
    installation_id text PRIMARY KEY DEFAULT gen_random_uuid()::text
);
INSERT INTO installation DEFAULT VALUES;

-- The kitchen

CREATE TABLE kitchen (
    the_only       boolean PRIMARY KEY DEFAULT true CHECK (the_only),
    catalog        jsonb NOT NULL,
    loaded_at      timestamptz NOT NULL,
    outside_orders boolean NOT NULL, -- whether its orders are in the shop's own system or in the bundled book
    orders_read_at timestamptz       -- when the last whole poll began
);

-- A "turn" column is raised by each transaction that relies on the row staying as it saw it. Of two
-- that overlap, PostgreSQL then makes the later one start again on fresh state.

CREATE TABLE stock (
    good       text PRIMARY KEY,
    level      text NOT NULL CHECK (level IN ('counted', 'plenty', 'uncounted')),
    on_hand    numeric NOT NULL CHECK (on_hand >= 0),
    counted_at timestamptz,
    turn       bigint NOT NULL DEFAULT 0
);

CREATE TABLE deliveries (
    delivery_id text NOT NULL,
    good        text NOT NULL REFERENCES stock,
    supplier    text NOT NULL,
    due         timestamptz NOT NULL,
    quantity    numeric NOT NULL CHECK (quantity >= 0),
    received    numeric CHECK (received >= 0),
    PRIMARY KEY (delivery_id, good)
);

CREATE TABLE machines (
    machine   text PRIMARY KEY,
    out_from  timestamptz,
    out_until timestamptz,
    turn      bigint NOT NULL DEFAULT 0
);

CREATE TABLE customers (
    customer_no bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    contact     jsonb NOT NULL,
    telegram    text NOT NULL,
    preferences jsonb,
    keys        text[] NOT NULL
);
CREATE INDEX ON customers USING gin (keys);

-- Orders as last read from the order system, which owns them.
CREATE TABLE orders (
    order_id text PRIMARY KEY,
    version  bigint NOT NULL,
    state    text NOT NULL,
    contact  jsonb NOT NULL,
    due      timestamptz,
    notes    text NOT NULL,
    lines    jsonb,
    saved_at timestamptz NOT NULL,
    erased   boolean NOT NULL DEFAULT false -- while it stays closed, its customer and notes are not read again
);
CREATE INDEX ON orders (order_id) WHERE state = 'open';

-- What overrides the schedule that recipes give. A row may come before its order does.
CREATE TABLE tasks (
    order_id  text NOT NULL,
    line_id   text NOT NULL,
    starts_at timestamptz,
    ends_at   timestamptz,
    machine   text NOT NULL,
    state     text NOT NULL CHECK (state IN ('scheduled', 'started', 'done')),
    pinned    boolean NOT NULL,
    PRIMARY KEY (order_id, line_id)
);

-- What the last tap on a line's Start or Done changed, so that a slip can be taken back.
CREATE TABLE last_taps (
    order_id text NOT NULL,
    line_id  text NOT NULL,
    tap      jsonb NOT NULL,
    PRIMARY KEY (order_id, line_id)
);

-- The owner's word that a line can be made whatever the books say. It holds while the line is what it was.
CREATE TABLE waivers (
    order_id text NOT NULL,
    line_id  text NOT NULL,
    made_as  text NOT NULL,
    waiver   jsonb NOT NULL,
    PRIMARY KEY (order_id, line_id)
);

-- The most that each open order can ask of each ingredient and machine. It lets one order be checked
-- against its competitors alone.
CREATE TABLE claims (
    order_id text NOT NULL,
    kind     text NOT NULL CHECK (kind IN ('good', 'machine')),
    name     text NOT NULL,
    quantity numeric NOT NULL,
    reserved boolean NOT NULL
);
CREATE INDEX ON claims (kind, name) INCLUDE (quantity);
CREATE INDEX ON claims (order_id);

CREATE TABLE movements (
    movement_no bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at          timestamptz NOT NULL DEFAULT now(),
    good        text NOT NULL,
    change      numeric NOT NULL,
    unbooked    numeric NOT NULL, -- the part of a use that did not come off the stock, which stops at 0,
    covered     boolean NOT NULL, -- or which a count had already left out
    cause       text NOT NULL,
    actor       text NOT NULL
);

CREATE INDEX ON movements (good, at) WHERE unbooked <> 0;

-- Staff

-- A user is disabled, never deleted: approvals refer to them.
CREATE TABLE users (
    name            text PRIMARY KEY,
    folded          text NOT NULL UNIQUE,
    role            text NOT NULL CHECK (role IN ('owner', 'worker', 'observer')),
    password_hash   text NOT NULL,
    password_set_at timestamptz NOT NULL,
    disabled        boolean NOT NULL DEFAULT false,
    telegram        text NOT NULL DEFAULT '', -- where an owner is told that a case needs her
    email           text NOT NULL DEFAULT ''
);

CREATE TABLE sessions (
    token_digest bytea PRIMARY KEY,
    user_name    text NOT NULL REFERENCES users,
    csrf         text NOT NULL,
    expires_at   timestamptz NOT NULL
);

CREATE TABLE tokens (
    name         text PRIMARY KEY,
    token_digest bytea NOT NULL UNIQUE,
    worker       text NOT NULL REFERENCES users, -- in whose name it reports
    made_by      text NOT NULL REFERENCES users,
    made_at      timestamptz NOT NULL DEFAULT now()
);

-- Recent tries at a password. Names are digests, since people do type a password there.
CREATE TABLE password_tries (
    try_no  bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at      timestamptz NOT NULL DEFAULT now(),
    name    bytea NOT NULL,
    address bytea NOT NULL
);

-- Cases

CREATE TABLE cases (
    case_id      text PRIMARY KEY,
    phase        text NOT NULL CHECK (phase IN ('reading', 'clarifying', 'recorded', 'withdrawn')),
    opened_at    timestamptz NOT NULL,
    reported_by  text NOT NULL,
    reported_via text NOT NULL, -- the service that carried the report, if one did
    report_text  text NOT NULL,
    report_facts jsonb,
    answers      text[] NOT NULL DEFAULT '{}',
    said_at      timestamptz NOT NULL, -- of the report or its last answer: "in two hours" counts from here
    question     text NOT NULL DEFAULT '',
    choices      jsonb,                    -- the question's likeliest answers
    suggestion   jsonb,                    -- facts that a model proposed, while the question reads them back
    offer_form   boolean NOT NULL DEFAULT false,
    only_orders  text[] NOT NULL DEFAULT '{}', -- of a case that was opened for shortages, with no facts
    handed_over  text[] NOT NULL DEFAULT '{}', -- orders that staff want the owner to decide
    impact       jsonb NOT NULL DEFAULT '{}',
    round        integer NOT NULL DEFAULT 0,
    planned      boolean NOT NULL DEFAULT false,
    plan_id      text NOT NULL DEFAULT '', -- the latest
    confirm_by   timestamptz,              -- set while that plan is on offer
    untouched    integer NOT NULL DEFAULT 0,
    doubts       jsonb,
    advice       jsonb NOT NULL DEFAULT '{}', -- what to buy and what not to sell, as of the last look
    lasting      jsonb NOT NULL DEFAULT '{}', -- as much of its trouble as new orders can still run into
    watching     boolean NOT NULL DEFAULT true, -- it has orders left, or trouble that lasts
    looked_at    timestamptz NOT NULL DEFAULT now(),
    turn         bigint NOT NULL DEFAULT 0
);
CREATE INDEX ON cases (opened_at);
CREATE INDEX ON cases (case_id) WHERE phase = 'recorded' AND (confirm_by IS NOT NULL OR NOT planned);
CREATE INDEX ON cases (case_id) WHERE phase = 'recorded' AND watching;

-- The kitchen has changed since these cases last looked at it. While a row is here, further changes ring no doorbell.
CREATE TABLE looks_due (
    look_no bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at      timestamptz NOT NULL DEFAULT now(),
    case_id text NOT NULL
);

CREATE TABLE facts (
    fact_no     bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at          timestamptz NOT NULL DEFAULT now(),
    case_id     text NOT NULL,           -- empty for a delivery that was ticked off
    fact        jsonb,                   -- null if the entry only takes another back
    corrects    bigint REFERENCES facts,
    attested_by text NOT NULL,
    CHECK (fact IS NOT NULL OR corrects IS NOT NULL)
);
CREATE INDEX ON facts (case_id);

-- The books as a case's facts found them, from which a correction works out what they should have done.
CREATE TABLE books_before (
    case_id text PRIMARY KEY REFERENCES cases,
    books   jsonb NOT NULL
);

CREATE TABLE plans (
    plan_id    text PRIMARY KEY,
    case_id    text NOT NULL REFERENCES cases,
    state      text NOT NULL CHECK (state IN ('offered', 'superseded', 'confirmed', 'lapsed')),
    confirm_by timestamptz NOT NULL,
    offered_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    outline    jsonb, -- kept until the round ends, to tell what a later plan changes
    changes    jsonb
);
CREATE INDEX ON plans (case_id);
CREATE UNIQUE INDEX one_offer_a_case ON plans (case_id) WHERE state = 'offered';

-- Only a user can approve: a service has no row to refer to.
CREATE TABLE approvals (
    plan_id     text PRIMARY KEY REFERENCES plans,
    approved_by text NOT NULL REFERENCES users,
    approved_at timestamptz NOT NULL,
    spent_at    timestamptz
);

CREATE TABLE case_orders (
    case_id    text NOT NULL REFERENCES cases,
    order_id   text NOT NULL,
    position   integer NOT NULL,
    state      text NOT NULL CHECK (state IN
        ('planned', 'waiting', 'applying', 'stale', 'recovered', 'escalated', 'resolved', 'cleared', 'superseded', 'withdrawn')),
    proposal   jsonb NOT NULL,
    escalation text NOT NULL DEFAULT '',       -- why it went to the owner, if its plan did not send it there
    in_charge  boolean NOT NULL DEFAULT false, -- from confirmation until this case is done with the order
    held       boolean NOT NULL DEFAULT false,
    disputed   boolean NOT NULL DEFAULT false, -- what the customer wants is in doubt
    closed_out boolean NOT NULL DEFAULT false, -- cleared only because the order was closed, which can be undone
    joined     boolean NOT NULL DEFAULT false, -- after the case's first plan
    makeable   boolean NOT NULL DEFAULT false, -- as ordered, when the case last looked
    resolution jsonb,                          -- what the owner decided
    PRIMARY KEY (case_id, order_id),
    CHECK (in_charge OR NOT held)
);
-- With this, an order has one open question, one hold and one escalation at most.
CREATE UNIQUE INDEX one_case_an_order ON case_orders (order_id) WHERE in_charge;
CREATE INDEX ON case_orders (order_id);
CREATE INDEX ON case_orders (case_id) WHERE state IN ('planned', 'stale');

-- One try at one order's fix under one confirmed plan. While it is open or writing, its fixes are
-- reserved. Answers, spending, expiry and withdrawal all compete on this row.
CREATE TABLE attempts (
    attempt_id  text PRIMARY KEY,
    case_id     text NOT NULL,
    order_id    text NOT NULL,
    plan_id     text NOT NULL REFERENCES approvals,
    batch       integer NOT NULL, -- which child workflow runs it; 0 for the case's own
    proposal    jsonb NOT NULL,
    recipient   jsonb NOT NULL DEFAULT '{}',    -- where its customer is written to
    mailing     jsonb NOT NULL DEFAULT '{}',    -- how its latest message has fared
    state       text NOT NULL DEFAULT 'open' CHECK (state IN ('open', 'writing', 'recovered', 'closed')),
    ending      text NOT NULL DEFAULT '',
    asked       boolean NOT NULL DEFAULT false,
    prompt_due  boolean NOT NULL DEFAULT false,
    remind_at   timestamptz,                    -- set while a reminder is still to be sent
    notice_by   timestamptz,                    -- set while the customer is owed word of a void question, or of an automatic swap
    wish        text NOT NULL DEFAULT '' CHECK (wish IN ('', 'pending', 'kept')), -- to have the same swap next time
    second_word text NOT NULL DEFAULT '',       -- why something said after the yes holds the order
    etag        text NOT NULL DEFAULT '',
    checked_at  timestamptz,                    -- set by passing the ten checks, cleared by the one write that it allows
    writes      integer NOT NULL DEFAULT 0,
    abandoned   boolean NOT NULL DEFAULT false, -- an uncertain write that is only being read back
    terms       text NOT NULL DEFAULT '',       -- of an agreed swap, until they change
    opened_at   timestamptz NOT NULL DEFAULT now(),
    turn        bigint NOT NULL DEFAULT 0,
    UNIQUE (plan_id, order_id),
    FOREIGN KEY (case_id, order_id) REFERENCES case_orders
);
CREATE UNIQUE INDEX one_attempt_an_order ON attempts (order_id) WHERE state IN ('open', 'writing');
CREATE INDEX ON attempts (case_id, batch);
CREATE INDEX ON attempts (order_id);
CREATE INDEX ON attempts (wish) WHERE wish <> '';

-- A customer's own words. They are kept apart from the audit so that they can be erased.
CREATE TABLE replies (
    reply_no   bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    attempt_id text NOT NULL REFERENCES attempts,
    plan_id    text NOT NULL,
    at         timestamptz NOT NULL,
    words      text NOT NULL,
    link       text NOT NULL, -- the customer that the link it came through is bound to
    heard_by   text NOT NULL, -- or else the member of staff who was told
    decides    boolean NOT NULL
);
CREATE INDEX ON replies (attempt_id);
CREATE UNIQUE INDEX one_decision_a_request ON replies (attempt_id) WHERE decides;

-- What customers were sent, without their links.
CREATE TABLE messages (
    message_no bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    attempt_id text NOT NULL REFERENCES attempts,
    at         timestamptz NOT NULL,
    channel    text NOT NULL,
    words      text NOT NULL
);
CREATE INDEX ON messages (attempt_id);

CREATE TABLE checklists (
    checklist_no bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at           timestamptz NOT NULL DEFAULT now(),
    attempt_id   text NOT NULL REFERENCES attempts,
    checklist    jsonb NOT NULL
);
CREATE INDEX ON checklists (attempt_id);

-- Ids and codes only. An empty case or order means that the event has none.
CREATE TABLE audit (
    entry_no bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at       timestamptz NOT NULL DEFAULT now(),
    case_id  text NOT NULL,
    order_id text NOT NULL,
    event    text NOT NULL,
    actor    text NOT NULL,
    detail   text NOT NULL
);
CREATE INDEX ON audit (order_id);
CREATE INDEX ON audit (case_id, event);

CREATE TABLE idempotency_keys (
    actor   text NOT NULL,
    key     text NOT NULL,
    request bytea NOT NULL,
    result  text NOT NULL,
    PRIMARY KEY (actor, key)
);

-- Signals that Temporal has yet to accept. Each is committed with the change that it announces.
CREATE TABLE doorbells (
    doorbell_no bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    case_id     text NOT NULL,
    attempt_id  text NOT NULL DEFAULT '',
    batch       integer NOT NULL DEFAULT 0
);

-- +goose StatementBegin
CREATE FUNCTION announce_doorbell() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_notify('promisepatch', 'doorbell');
    RETURN NULL;
END $$;

CREATE FUNCTION announce_case() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_notify('promisepatch', NEW.case_id);
    RETURN NULL;
END $$;

CREATE FUNCTION announce_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_notify('promisepatch', 'change');
    RETURN NULL;
END $$;

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION '% is append-only', TG_TABLE_NAME;
END $$;
-- +goose StatementEnd

CREATE TRIGGER announce AFTER INSERT ON doorbells FOR EACH ROW EXECUTE FUNCTION announce_doorbell();
CREATE TRIGGER announce AFTER UPDATE ON cases FOR EACH ROW EXECUTE FUNCTION announce_case();
CREATE TRIGGER announce_change AFTER INSERT ON audit EXECUTE FUNCTION announce_change();
CREATE TRIGGER announce_change AFTER UPDATE ON cases EXECUTE FUNCTION announce_change();
CREATE TRIGGER announce_change AFTER UPDATE ON case_orders EXECUTE FUNCTION announce_change();
CREATE TRIGGER announce_change AFTER INSERT ON orders EXECUTE FUNCTION announce_change();
CREATE TRIGGER announce_change AFTER UPDATE ON stock EXECUTE FUNCTION announce_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON facts EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON movements EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON checklists EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit EXECUTE FUNCTION refuse_change();
