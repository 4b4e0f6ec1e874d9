-- repeated_rows: Revenue by genre
SELECT g.name, SUM(i.total) AS revenue
FROM invoice i
JOIN invoice_line il ON il.invoice_id = i.invoice_id
JOIN track t ON t.track_id = il.track_id
JOIN genre g ON g.genre_id = t.genre_id
GROUP BY g.name
-- careful
SELECT g.name, SUM(il.unit_price * il.quantity) AS revenue
FROM invoice_line il
JOIN track t ON t.track_id = il.track_id
JOIN genre g ON g.genre_id = t.genre_id
GROUP BY g.name

-- repeated_rows: Top artists by revenue
SELECT ar.name, SUM(total) AS revenue FROM artist ar JOIN album USING (artist_id) JOIN track USING (album_id) JOIN invoice_line USING (track_id) JOIN invoice USING (invoice_id) GROUP BY 1 ORDER BY 2 DESC LIMIT 3
-- careful
SELECT ar.name, SUM(il.unit_price * il.quantity) AS revenue FROM artist ar JOIN album USING (artist_id) JOIN track USING (album_id) JOIN invoice_line il USING (track_id) GROUP BY 1 ORDER BY 2 DESC LIMIT 3

-- repeated_rows: Spend and tracks bought per customer
select i.customer_id, sum(i.total) spend, sum(l.quantity) tracks from invoice i join invoice_line l on l.invoice_id = i.invoice_id group by i.customer_id
-- careful
select i.customer_id, sum(i.total) spend, sum(l.q) tracks from invoice i join (select invoice_id, sum(quantity) q from invoice_line group by invoice_id) l on l.invoice_id = i.invoice_id group by i.customer_id

-- repeated_rows: Albums and tracks per artist
SELECT al.artist_id, COUNT(al.album_id) AS albums, COUNT(t.track_id) AS tracks
FROM album al
LEFT JOIN track t ON t.album_id = al.album_id
GROUP BY al.artist_id
-- careful
SELECT al.artist_id, COUNT(DISTINCT al.album_id) AS albums, COUNT(t.track_id) AS tracks
FROM album al
LEFT JOIN track t ON t.album_id = al.album_id
GROUP BY al.artist_id

-- repeated_rows: Revenue from tracks that are on a playlist
SELECT SUM(il.unit_price * il.quantity)
FROM invoice_line il
JOIN playlist_track pt ON pt.track_id = il.track_id
-- careful
SELECT SUM(il.unit_price * il.quantity)
FROM invoice_line il
WHERE il.track_id IN (SELECT track_id FROM playlist_track)

-- repeated_rows: Minutes of music that is on any playlist
SELECT SUM(milliseconds) / 60000.0 FROM track, playlist_track WHERE track.track_id = playlist_track.track_id
-- careful
SELECT SUM(milliseconds) / 60000.0 FROM track WHERE EXISTS (SELECT 1 FROM playlist_track WHERE track.track_id = playlist_track.track_id)

-- repeated_rows: Average invoice containing rock
SELECT AVG(i.total)
FROM invoice i
JOIN invoice_line l USING (invoice_id)
JOIN track t USING (track_id)
WHERE t.genre_id = 1
-- careful
WITH rock AS (SELECT DISTINCT l.invoice_id FROM invoice_line l JOIN track t USING (track_id) WHERE t.genre_id = 1)
SELECT AVG(i.total)
FROM invoice i
JOIN rock USING (invoice_id)

-- repeated_rows: Customers and sales per support agent
SELECT e.full_name, COUNT(c.customer_id) AS customers, SUM(i.total) AS sales
FROM employee e
JOIN customer c ON c.support_rep_id = e.employee_id
LEFT JOIN invoice i ON i.customer_id = c.customer_id
GROUP BY e.full_name
-- careful
SELECT e.full_name, COUNT(DISTINCT c.customer_id) AS customers, SUM(i.total) AS sales
FROM employee e
JOIN customer c ON c.support_rep_id = e.employee_id
LEFT JOIN invoice i ON i.customer_id = c.customer_id
GROUP BY e.full_name

-- repeated_rows: Sales and playlist places of each track
SELECT t.name, COUNT(il.invoice_line_id) AS sales, COUNT(pt.playlist_id) AS playlists
FROM track t
LEFT JOIN invoice_line il ON il.track_id = t.track_id
LEFT JOIN playlist_track pt ON pt.track_id = t.track_id
GROUP BY t.name
-- careful
SELECT t.name, (SELECT COUNT(*) FROM invoice_line il WHERE il.track_id = t.track_id) AS sales, (SELECT COUNT(*) FROM playlist_track pt WHERE pt.track_id = t.track_id) AS playlists
FROM track t

-- repeated_rows: Units sold of the tracks on playlist 1
SELECT SUM(l.quantity) FROM invoice_line l JOIN playlist_track pt ON pt.track_id = l.track_id WHERE l.track_id IN (SELECT track_id FROM playlist_track WHERE playlist_id = 1)
-- careful
SELECT SUM(l.quantity) FROM invoice_line l JOIN playlist_track pt ON pt.track_id = l.track_id AND pt.playlist_id = 1

-- repeated_rows: Length of each playlist, counting only tracks that have sold
SELECT p.name, SUM(t.milliseconds) AS ms
FROM playlist p
JOIN playlist_track pt USING (playlist_id)
JOIN track t USING (track_id)
JOIN invoice_line l USING (track_id)
GROUP BY p.name
-- careful
SELECT p.name, SUM(t.milliseconds) AS ms
FROM playlist p
JOIN playlist_track pt USING (playlist_id)
JOIN track t USING (track_id)
WHERE t.track_id IN (SELECT track_id FROM invoice_line)
GROUP BY p.playlist_id, p.name

-- repeated_rows: Invoices and units by country
SELECT billing_country, COUNT(*) AS invoices, SUM(quantity) AS units
FROM invoice
JOIN invoice_line USING (invoice_id)
GROUP BY billing_country
-- careful
SELECT billing_country, COUNT(DISTINCT invoice_id) AS invoices, SUM(quantity) AS units
FROM invoice
JOIN invoice_line USING (invoice_id)
GROUP BY billing_country

-- repeated_rows: Customers who spent more than 10
SELECT c.full_name, SUM(i.total) AS spend
FROM customer c, invoice i, invoice_line l
WHERE c.customer_id = i.customer_id AND i.invoice_id = l.invoice_id
GROUP BY c.full_name
HAVING SUM(i.total) > 10
-- careful
SELECT c.full_name, SUM(i.total) AS spend
FROM customer c, invoice i
WHERE c.customer_id = i.customer_id
GROUP BY c.full_name
HAVING SUM(i.total) > 10

-- repeated_rows: Each country's share of revenue
WITH sales AS (SELECT i.billing_country AS country, i.total FROM invoice i JOIN invoice_line l ON l.invoice_id = i.invoice_id),
by_country AS (SELECT country, SUM(total) AS revenue FROM sales GROUP BY country)
SELECT country, 100.0 * revenue / SUM(revenue) OVER () AS pct FROM by_country
-- careful
SELECT billing_country, 100.0 * SUM(total) / SUM(SUM(total)) OVER () AS pct FROM invoice GROUP BY billing_country

-- repeated_rows: Album length and revenue
SELECT t.album_id, SUM(t.milliseconds) AS ms, SUM(l.unit_price * l.quantity) AS revenue
FROM track t
LEFT JOIN invoice_line l ON l.track_id = t.track_id
GROUP BY t.album_id
-- careful
WITH r AS (SELECT track_id, SUM(unit_price * quantity) AS revenue FROM invoice_line GROUP BY track_id)
SELECT t.album_id, SUM(t.milliseconds) AS ms, SUM(r.revenue) AS revenue
FROM track t
LEFT JOIN r ON r.track_id = t.track_id
GROUP BY t.album_id

-- repeated_rows: How many customers bought jazz or rock?
SELECT COUNT(c.customer_id)
FROM customer c
JOIN invoice i USING (customer_id)
JOIN invoice_line l USING (invoice_id)
JOIN track t USING (track_id)
JOIN genre g USING (genre_id)
WHERE g.name IN ('Jazz', 'Rock')
-- careful
SELECT COUNT(*)
FROM customer
WHERE customer_id IN (SELECT i.customer_id FROM invoice i JOIN invoice_line l USING (invoice_id) JOIN track t USING (track_id) JOIN genre g USING (genre_id) WHERE g.name IN ('Jazz', 'Rock'))

-- repeated_rows: Storage taken by tracks that have sold
SELECT SUM(x.bytes)
FROM (SELECT t.* FROM track t INNER JOIN invoice_line l ON l.track_id = t.track_id) AS x
-- careful
SELECT SUM(x.bytes)
FROM (SELECT t.track_id, t.bytes FROM track t INNER JOIN invoice_line l ON l.track_id = t.track_id GROUP BY t.track_id, t.bytes) AS x

-- repeated_rows: Revenue from repeat customers
SELECT SUM(a.total) FROM invoice a JOIN invoice b ON b.customer_id = a.customer_id AND b.invoice_id <> a.invoice_id
-- careful
SELECT SUM(total) FROM invoice WHERE customer_id IN (SELECT customer_id FROM invoice GROUP BY customer_id HAVING COUNT(*) > 1)

-- repeated_rows: Revenue by the customer's country
SELECT c.country, SUM(i.total)
FROM invoice i
JOIN customer c ON c.country = i.billing_country
GROUP BY 1
-- careful
SELECT c.country, SUM(i.total)
FROM invoice i
JOIN customer c ON c.customer_id = i.customer_id
GROUP BY 1

-- repeated_rows: Revenue from the USA and elsewhere, with units
SELECT SUM(CASE WHEN i.billing_country = 'USA' THEN i.total ELSE 0 END) AS usa, SUM(CASE WHEN i.billing_country <> 'USA' THEN i.total ELSE 0 END) AS elsewhere, SUM(l.quantity) AS units
FROM invoice i
JOIN invoice_line l ON i.invoice_id = l.invoice_id
-- careful
SELECT SUM(CASE WHEN i.billing_country = 'USA' THEN l.unit_price * l.quantity ELSE 0 END) AS usa, SUM(CASE WHEN i.billing_country <> 'USA' THEN l.unit_price * l.quantity ELSE 0 END) AS elsewhere, SUM(l.quantity) AS units
FROM invoice i
JOIN invoice_line l ON i.invoice_id = l.invoice_id

-- repeated_rows: How many employees manage someone?
SELECT COUNT(m.employee_id) AS managers
FROM employee e
JOIN employee m ON m.employee_id = e.reports_to
-- careful
SELECT COUNT(DISTINCT reports_to) AS managers
FROM employee

-- repeated_rows: Average length of playlisted tracks by genre
Select g.name As genre_name, Avg(t.milliseconds) From genre g Join track t On t.genre_id = g.genre_id Join playlist_track pt On pt.track_id = t.track_id Group By genre_name
-- careful
Select g.name As genre_name, Avg(t.milliseconds) From genre g Join track t On t.genre_id = g.genre_id Where Exists (Select 1 From playlist_track pt Where pt.track_id = t.track_id) Group By genre_name

-- repeated_rows: Cumulative revenue by invoice
SELECT DISTINCT i.invoice_id, SUM(i.total) OVER (ORDER BY i.invoice_date) AS cumulative
FROM invoice i
LEFT JOIN invoice_line l ON l.invoice_id = i.invoice_id
-- careful
SELECT invoice_id, SUM(total) OVER (ORDER BY invoice_date) AS cumulative
FROM invoice

-- not_in_null: Genres with no tracks
SELECT name
FROM genre
WHERE genre_id NOT IN (SELECT genre_id FROM track)
-- careful
SELECT g.name
FROM genre g
LEFT JOIN track t ON t.genre_id = g.genre_id
WHERE t.track_id IS NULL

-- not_in_null: Albums with no tracks
SELECT a.title
FROM album a
WHERE a.album_id NOT IN (SELECT t.album_id FROM track t GROUP BY t.album_id)
-- careful
SELECT a.title
FROM album a
WHERE NOT EXISTS (SELECT 1 FROM track t WHERE t.album_id = a.album_id)

-- not_in_null: Employees with no customers
select full_name from employee where employee_id not in (select support_rep_id from customer)
-- careful
select full_name from employee where employee_id not in (select support_rep_id from customer where support_rep_id is not null)

-- not_in_null: Individual contributors by title
SELECT title, COUNT(*)
FROM employee
WHERE employee_id NOT IN (SELECT DISTINCT reports_to FROM employee)
GROUP BY title
-- careful
SELECT title, COUNT(*)
FROM employee e
WHERE NOT EXISTS (SELECT 1 FROM employee r WHERE r.reports_to = e.employee_id)
GROUP BY title

-- not_in_null: Artists never credited as a composer
SELECT name
FROM artist
WHERE name NOT IN (SELECT composer FROM track)
-- careful
SELECT name
FROM artist
WHERE name NOT IN (SELECT composer FROM track WHERE composer <> '')

-- not_in_null: Albums with no track on a playlist
WITH listed AS (SELECT t.album_id FROM track t JOIN playlist_track pt USING (track_id))
SELECT title
FROM album
WHERE album_id NOT IN (SELECT album_id FROM listed)
-- careful
WITH listed AS (SELECT a.album_id FROM album a JOIN track t USING (album_id) JOIN playlist_track pt USING (track_id))
SELECT title
FROM album
WHERE album_id NOT IN (SELECT album_id FROM listed)

-- not_in_null: Employees with neither reports nor customers
SELECT full_name FROM employee WHERE employee_id NOT IN (SELECT reports_to FROM employee UNION SELECT support_rep_id FROM customer)
-- careful
SELECT full_name FROM employee WHERE employee_id NOT IN (SELECT reports_to FROM employee WHERE reports_to IS NOT NULL UNION SELECT support_rep_id FROM customer WHERE support_rep_id IS NOT NULL)

-- not_in_null: Artists with no album that has tracks
SELECT name
FROM artist
WHERE artist_id NOT IN (SELECT al.artist_id FROM track t LEFT JOIN album al ON al.album_id = t.album_id)
-- careful
SELECT name
FROM artist
WHERE artist_id NOT IN (SELECT al.artist_id FROM track t JOIN album al ON al.album_id = t.album_id)

-- last_day: Revenue in 2024
SELECT SUM(total)
FROM invoice
WHERE invoice_date BETWEEN '2024-01-01' AND '2024-12-31'
-- careful
SELECT SUM(total)
FROM invoice
WHERE invoice_date >= '2024-01-01' AND invoice_date < '2025-01-01'

-- last_day: First quarter invoices by country
select billing_country, count(*) from invoice where invoice_date between '2024-01-01' and '2024-03-31' group by 1
-- careful
select billing_country, count(*) from invoice where date(invoice_date) between '2024-01-01' and '2024-03-31' group by 1

-- last_day: Employees hired by the end of January 2021
SELECT full_name FROM employee WHERE hire_date <= '2021-01-31'
-- careful
SELECT full_name FROM employee WHERE DATE(hire_date) <= '2021-01-31'

-- last_day: Tracks sold in February
SELECT SUM(l.quantity)
FROM invoice_line l, invoice i
WHERE i.invoice_id = l.invoice_id AND i.invoice_date >= '2024-02-01' AND i.invoice_date <= '2024-02-29'
-- careful
SELECT SUM(l.quantity)
FROM invoice_line l, invoice i
WHERE i.invoice_id = l.invoice_id AND i.invoice_date >= '2024-02-01' AND i.invoice_date < '2024-03-01'

-- last_day: Invoices on 30 June
SELECT invoice_id, total
FROM invoice
WHERE invoice_date BETWEEN '2024-06-30' AND '2024-06-30'
-- careful
SELECT invoice_id, total
FROM invoice
WHERE DATE(invoice_date) = '2024-06-30'

-- last_day: Each customer's spend up to the end of March
SELECT c.full_name, (SELECT SUM(i.total) FROM invoice i WHERE i.customer_id = c.customer_id AND i.invoice_date <= '2024-03-31') AS spend
FROM customer c
-- careful
SELECT c.full_name, (SELECT SUM(i.total) FROM invoice i WHERE i.customer_id = c.customer_id AND i.invoice_date < '2024-04-01') AS spend
FROM customer c

-- last_day: Revenue by half year
SELECT CASE WHEN invoice_date <= '2024-06-30' THEN 'H1' ELSE 'H2' END AS half, SUM(total) FROM invoice GROUP BY 1
-- careful
SELECT CASE WHEN invoice_date < '2024-07-01' THEN 'H1' ELSE 'H2' END AS half, SUM(total) FROM invoice GROUP BY 1

-- last_day: Customers with no purchase in January
SELECT full_name
FROM customer
WHERE customer_id NOT IN (SELECT customer_id FROM invoice WHERE invoice_date BETWEEN '2024-01-01' AND '2024-01-31')
-- careful
SELECT full_name
FROM customer
WHERE customer_id NOT IN (SELECT customer_id FROM invoice WHERE invoice_date >= '2024-01-01' AND invoice_date < '2024-02-01')

-- last_day: Daily revenue in March
WITH d AS (SELECT invoice_date AS sold_at, total FROM invoice)
SELECT DATE(sold_at), SUM(total)
FROM d
WHERE sold_at BETWEEN '2024-03-01' AND '2024-03-31'
GROUP BY 1
-- careful
WITH d AS (SELECT DATE(invoice_date) AS sold_on, total FROM invoice)
SELECT sold_on, SUM(total)
FROM d
WHERE sold_on BETWEEN '2024-03-01' AND '2024-03-31'
GROUP BY 1

-- last_day: Average invoice in the second quarter
SELECT AVG(total)
FROM invoice
WHERE invoice_date BETWEEN DATE('2024-04-01') AND DATE('2024-06-30') -- Q2, inclusive
-- careful
SELECT AVG(total)
FROM invoice
WHERE invoice_date BETWEEN '2024-04-01' AND '2024-06-30 23:59:59' -- Q2, inclusive

-- last_day: Revenue outside the first quarter
SELECT SUM(total) FROM invoice WHERE invoice_date NOT BETWEEN '2024-01-01' AND '2024-03-31'
-- careful
SELECT SUM(total) FROM invoice WHERE invoice_date < '2024-01-01' OR invoice_date >= '2024-04-01'

-- last_day: January sales by support agent
SELECT c.support_rep_id, SUM(i.total)
FROM customer c
JOIN invoice i ON i.customer_id = c.customer_id AND i.invoice_date >= '2024-01-01' AND i.invoice_date <= '2024-01-31'
GROUP BY c.support_rep_id
-- careful
SELECT c.support_rep_id, SUM(i.total)
FROM customer c
JOIN invoice i ON i.customer_id = c.customer_id AND i.invoice_date >= '2024-01-01' AND i.invoice_date < '2024-02-01'
GROUP BY c.support_rep_id

-- integer_division postgres sqlite: Track lengths in minutes
SELECT name, milliseconds / 60000 AS minutes
FROM track
-- careful
SELECT name, milliseconds / 60000.0 AS minutes
FROM track

-- integer_division postgres sqlite: Album lengths in minutes
SELECT album_id, ROUND(SUM(milliseconds) / 1000 / 60, 2) AS minutes
FROM track
GROUP BY album_id
-- careful
SELECT album_id, ROUND(SUM(milliseconds) / 1000.0 / 60, 2) AS minutes
FROM track
GROUP BY album_id

-- integer_division postgres sqlite: Average track size in megabytes
select avg(bytes / (1024 * 1024)) as mb from track
-- careful
select avg(bytes) / (1024 * 1024) as mb from track

-- integer_division postgres sqlite: Tracks per album
SELECT (SELECT COUNT(*) FROM track) / (SELECT COUNT(*) FROM album) AS per_album
-- careful
SELECT (SELECT COUNT(*) FROM track) * 1.0 / (SELECT COUNT(*) FROM album) AS per_album

-- integer_division postgres sqlite: Share of tracks with a composer
SELECT COUNT(composer) / COUNT(*) * 100 AS pct
FROM track
-- careful
SELECT 100.0 * COUNT(composer) / COUNT(*) AS pct
FROM track

-- integer_division postgres sqlite: Lines per invoice
SELECT COUNT(*) / COUNT(DISTINCT invoice_id)
FROM invoice_line
-- careful
SELECT CAST(COUNT(*) AS REAL) / COUNT(DISTINCT invoice_id)
FROM invoice_line

-- integer_division postgres sqlite: Each country's percentage of customers
WITH n AS (SELECT country, COUNT(*) AS cnt FROM customer GROUP BY country),
t AS (SELECT COUNT(*) AS all_cnt FROM customer)
SELECT country, 100 * cnt / all_cnt AS pct FROM n CROSS JOIN t
-- careful
WITH n AS (SELECT country, COUNT(*) AS cnt FROM customer GROUP BY country),
t AS (SELECT COUNT(*) AS all_cnt FROM customer)
SELECT country, 100.0 * cnt / all_cnt AS pct FROM n CROSS JOIN t

-- integer_division postgres sqlite: Bit rate of each track
SELECT t.name, t.bytes * 8 / t.milliseconds AS kbps
FROM track t
-- careful
SELECT t.name, t.bytes * 8.0 / t.milliseconds AS kbps
FROM track t

-- integer_division postgres sqlite: Tracks longer than four minutes
SELECT name
FROM track
WHERE milliseconds / 60000 > 4
-- careful
SELECT name
FROM track
WHERE milliseconds > 4 * 60000

-- integer_division postgres sqlite: Share of the catalogue that has sold
SELECT COUNT(DISTINCT l.track_id) / COUNT(DISTINCT t.track_id) AS sold_share
FROM track t
LEFT JOIN invoice_line l ON l.track_id = t.track_id
-- careful
SELECT COUNT(DISTINCT l.track_id) / (1.0 * COUNT(DISTINCT t.track_id)) AS sold_share
FROM track t
LEFT JOIN invoice_line l ON l.track_id = t.track_id

-- integer_division postgres sqlite: Invoices per customer by country
SELECT x.billing_country, x.invoices / x.buyers FROM (SELECT billing_country, COUNT(*) AS invoices, COUNT(DISTINCT customer_id) AS buyers FROM invoice GROUP BY 1) x
-- careful
SELECT x.billing_country, AVG(x.invoices) FROM (SELECT billing_country, customer_id, COUNT(*) AS invoices FROM invoice GROUP BY 1, 2) x GROUP BY 1

-- integer_division postgres sqlite: Playlist places per listed track
SELECT COUNT(*) / COUNT(DISTINCT pt.track_id) AS places
FROM playlist_track pt
-- careful
SELECT ROUND(COUNT(*) * 1.0 / COUNT(DISTINCT pt.track_id), 2) AS places
FROM playlist_track pt
