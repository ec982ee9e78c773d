-- +goose Up

-- Counts the imports and the edits of the kitchen's records. One that is under way locks the table, and
-- whatever stores claims shares the row, so no claim is ever worked out from recipes that have changed.
CREATE TABLE revision (
    the_only boolean PRIMARY KEY DEFAULT true CHECK (the_only),
    number   bigint NOT NULL
);
INSERT INTO revision (number) SELECT count(*) FROM kitchen;

CREATE TABLE imports (
    import_id  text PRIMARY KEY,
    state      text NOT NULL CHECK (state IN ('reading', 'refused', 'previewed', 'switching', 'writing', 'done', 'discarded')),
    staged_by  text NOT NULL,
    staged_at  timestamptz NOT NULL,
    file_names text[] NOT NULL,
    digest     text NOT NULL,
    read_as_of timestamptz NOT NULL, -- what "+5h" counts from; the same for files that were imported before
    preview    jsonb,
    consent    jsonb,                -- who switched it on, having seen what, and how clashes are to be settled
    orders     bytea                 -- what the order book has yet to be told, once the rest is switched on
);

-- It has a table of its own, because it is written beside the import's long transaction.
CREATE TABLE import_progress (
    import_id text PRIMARY KEY,
    step      text NOT NULL
);

-- Files are kept only until their import is done or given up.
CREATE TABLE import_files (
    import_id text NOT NULL REFERENCES imports,
    position  integer NOT NULL,
    name      text NOT NULL,
    data      bytea NOT NULL,
    PRIMARY KEY (import_id, position)
);

-- How each table stood when a file of each lineage was last read or written.
CREATE TABLE baselines (
    table_name text NOT NULL,
    lineage    text NOT NULL CHECK (lineage IN ('own', 'exported', 'shop')),
    baseline   jsonb NOT NULL,
    PRIMARY KEY (table_name, lineage)
);

-- Each change to the records. The audit has an entry too; the words are kept here so that they can be erased.
CREATE TABLE edits (
    edit_no   bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at        timestamptz NOT NULL,
    actor     text NOT NULL,
    import_id text NOT NULL, -- empty for an edit by hand
    subject   text NOT NULL, -- whose or what's it is, folded: a customer's id, or else a name
    change    jsonb NOT NULL
);

-- For orders and deliveries that are typed in without an id.
CREATE SEQUENCE numbers START 101;

ALTER TABLE doorbells ADD COLUMN import_id text NOT NULL DEFAULT '';

CREATE TRIGGER announce_change AFTER UPDATE ON imports EXECUTE FUNCTION announce_change();
CREATE TRIGGER announce_change AFTER INSERT ON import_progress EXECUTE FUNCTION announce_change();
