CREATE TABLE sales (total numeric(10, 2), region text, opened timestamp, paid timestamptz);
INSERT INTO sales VALUES
  (10.25, 'North', '2025-03-01 02:00', '2025-02-28 23:30Z'),
  (20.50, 'South', '2025-03-20 23:30', '2025-03-31 21:30Z'),
  (40.00, 'North', '2025-04-01 00:10', '2025-03-31 22:30Z');
