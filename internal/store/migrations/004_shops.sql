-- +goose Up

-- Where the kitchen's orders are. The address is empty for the bundled book, and until it is first recorded.
ALTER TABLE kitchen
    ADD COLUMN order_system text NOT NULL DEFAULT 'book' CHECK (order_system IN ('book', 'protocol', 'shopify', 'woocommerce')),
    ADD COLUMN orders_address text NOT NULL DEFAULT '';
UPDATE kitchen SET order_system = 'protocol' WHERE outside_orders;
ALTER TABLE kitchen DROP COLUMN outside_orders;

ALTER TABLE attempts
    ADD COLUMN stalled_at timestamptz, -- when the order system first kept it waiting
    ADD COLUMN sent_at timestamptz;    -- of its latest write, unless it is known that none is on its way

-- The orders that came from a shop's export, by their folded ids. The till does not see our amendments.
CREATE TABLE till_orders (
    order_key text PRIMARY KEY
);

-- What staff last said that the till has a line made as.
CREATE TABLE till_lines (
    order_id text NOT NULL,
    line_id  text NOT NULL,
    recipe   text NOT NULL,
    PRIMARY KEY (order_id, line_id)
);

-- A web shop's own key for each order. Two of its orders can have one number, and must not trade places.
CREATE TABLE shop_refs (
    order_id text PRIMARY KEY,
    ref      text NOT NULL
);
