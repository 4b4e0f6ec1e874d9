CREATE TABLE orders (id int PRIMARY KEY, region text, channel text, total numeric(10, 2), paid timestamptz, deleted_at timestamptz, is_test boolean);
INSERT INTO orders VALUES
  (1, 'North', 'Web', 8.00, '2025-02-10 12:00Z', NULL, false),
  (2, 'North', 'Web', 10.25, '2025-02-28 23:30Z', NULL, false),
  (3, 'North', 'Shop', 5.10, '2025-03-12 09:00Z', NULL, false),
  (4, 'South', 'Web', 20.50, '2025-03-31 21:30Z', NULL, false),
  (5, 'South', 'Shop', 7.35, '2025-03-14 15:00Z', NULL, false),
  (6, 'South', 'Shop', 900.00, '2025-03-15 10:00Z', '2025-03-16 10:00Z', false),
  (7, 'North', 'Web', 40.00, '2025-03-31 22:30Z', NULL, false),
  (8, 'South', 'Web', 3.00, '2025-04-09 08:00Z', NULL, true);
