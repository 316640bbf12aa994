-- +goose Up
-- A browser's sign-in used to be a cookie alone, which it also sent to every
-- other port of the host. Any of them may have leaked, so they all end, with
-- their push subscriptions and the sign-in links that they could have made.
DELETE FROM credentials WHERE kind IN ('session', 'link');
