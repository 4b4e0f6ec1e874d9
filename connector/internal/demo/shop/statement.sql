-- Every settled order, but for four differences: one never arrived, one is 25 dollars short, and two lines have no order.
WITH paid AS (
  SELECT o.*, c.name, row_number() OVER (ORDER BY o.id) AS place
  FROM orders o JOIN customers c ON c.id = o.customer_id
  WHERE o.settled_at IS NOT NULL AND NOT c.is_test
), lines AS (
  SELECT settled_at, name AS description, 'ORD-' || id AS reference, total - iif(place = 400, 25, 0) AS amount FROM paid WHERE place <> 200
  UNION ALL SELECT settled_at, 'Account fee', '', -35 FROM paid WHERE place = 300
  UNION ALL SELECT settled_at, 'Transfer', 'ORD-9001', 1250 FROM paid WHERE place = 500
)
SELECT strftime('%m/%d/%Y', settled_at) AS day, description, reference, amount FROM lines ORDER BY settled_at
