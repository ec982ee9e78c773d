-- Makes the roles and the databases, each role with only what it needs. Run it once, as an administrator,
-- with psql 15 or later and the passwords in the environment.
\set ON_ERROR_STOP on
\getenv owner_password OWNER_PASSWORD
\getenv app_password APP_PASSWORD
\getenv book_password BOOK_PASSWORD
\getenv temporal_password TEMPORAL_PASSWORD

CREATE ROLE promisepatch_owner LOGIN PASSWORD :'owner_password'; -- migrate, backup and restore
CREATE ROLE promisepatch_app LOGIN PASSWORD :'app_password';     -- gateways and workers
CREATE ROLE promisepatch_book LOGIN PASSWORD :'book_password';   -- the order book
CREATE ROLE temporal LOGIN PASSWORD :'temporal_password';
GRANT promisepatch_app TO promisepatch_owner;
GRANT promisepatch_owner, temporal TO CURRENT_USER; -- for an administrator who is no superuser

CREATE DATABASE promisepatch OWNER promisepatch_owner;
CREATE DATABASE promisepatch_orders OWNER promisepatch_owner;
CREATE DATABASE temporal OWNER temporal;
CREATE DATABASE temporal_visibility OWNER temporal;

REVOKE ALL ON DATABASE promisepatch, promisepatch_orders, temporal, temporal_visibility FROM PUBLIC;
GRANT CONNECT ON DATABASE promisepatch TO promisepatch_app;
GRANT CONNECT ON DATABASE promisepatch_orders TO promisepatch_book;
