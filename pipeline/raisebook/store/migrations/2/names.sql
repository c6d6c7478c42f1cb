ALTER TABLE stamps RENAME TO first_seen_times;
