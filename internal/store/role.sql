-- The running product acts as a role that owns nothing and can only add to the ledgers.

-- Processes that start together must not grant at the same time, which PostgreSQL refuses.
SELECT pg_advisory_xact_lock(hashtext('promisepatch_app'));

DO $$
BEGIN
    IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = 'promisepatch_app') THEN
        CREATE ROLE promisepatch_app NOLOGIN;
    END IF;
    IF NOT (SELECT rolsuper FROM pg_roles WHERE rolname = current_user) THEN
        GRANT promisepatch_app TO CURRENT_USER;
    END IF;
EXCEPTION
    WHEN duplicate_object OR unique_violation THEN NULL; -- another process on this server has just done it
    WHEN insufficient_privilege THEN NULL; -- roles are left to an administrator
END $$;

DO $$
BEGIN
    IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = 'promisepatch_app') THEN
        RETURN;
    END IF;
    GRANT USAGE ON SCHEMA public TO promisepatch_app;
    GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO promisepatch_app;
    GRANT USAGE ON SEQUENCE numbers TO promisepatch_app;
    REVOKE UPDATE ON edits, receipt_words FROM promisepatch_app;
    REVOKE UPDATE, DELETE ON facts, movements, checklists, audit, receipts FROM promisepatch_app;
    REVOKE INSERT, UPDATE, DELETE ON strands, goose_db_version FROM promisepatch_app;
END $$;
