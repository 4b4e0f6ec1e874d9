CREATE TABLE artist (
  artist_id INTEGER NOT NULL,
  name VARCHAR(60) NOT NULL,
  PRIMARY KEY (artist_id)
);
INSERT INTO artist (artist_id, name) VALUES
  (1, 'Artist 1'),
  (2, 'Artist 2'),
  (3, 'Artist 3'),
  (4, 'Artist 4'),
  (5, 'Artist 5');

CREATE TABLE album (
  album_id INTEGER NOT NULL,
  title VARCHAR(60) NOT NULL,
  artist_id INTEGER NOT NULL,
  PRIMARY KEY (album_id),
  FOREIGN KEY (artist_id) REFERENCES artist (artist_id)
);
INSERT INTO album (album_id, title, artist_id) VALUES
  (1, 'Album 1', 1),
  (2, 'Album 2', 1),
  (3, 'Album 3', 2),
  (4, 'Album 4', 3),
  (5, 'Album 5', 3),
  (6, 'Album 6', 4);

CREATE TABLE genre (
  genre_id INTEGER NOT NULL,
  name VARCHAR(60) NOT NULL,
  PRIMARY KEY (genre_id)
);
INSERT INTO genre (genre_id, name) VALUES
  (1, 'Rock'),
  (2, 'Jazz'),
  (3, 'Pop'),
  (4, 'Blues'),
  (5, 'Folk');

CREATE TABLE track (
  track_id INTEGER NOT NULL,
  name VARCHAR(60) NOT NULL,
  album_id INTEGER,
  genre_id INTEGER,
  composer VARCHAR(60),
  milliseconds INTEGER NOT NULL,
  bytes INTEGER NOT NULL,
  unit_price DECIMAL(10,2) NOT NULL,
  PRIMARY KEY (track_id),
  FOREIGN KEY (album_id) REFERENCES album (album_id),
  FOREIGN KEY (genre_id) REFERENCES genre (genre_id)
);
INSERT INTO track (track_id, name, album_id, genre_id, composer, milliseconds, bytes, unit_price) VALUES
  (1, 'Track 1', 1, 1, 'Artist 2', 198324, 4612352, 0.99),
  (2, 'Track 2', 1, 1, 'Artist 1', 215645, 5124697, 0.99),
  (3, 'Track 3', 2, 2, NULL, 232966, 5637042, 1.99),
  (4, 'Track 4', 3, 1, 'Artist 1', 250287, 6149387, 0.99),
  (5, 'Track 5', 3, 3, 'Artist 2', 267608, 6661732, 0.99),
  (6, 'Track 6', 4, 2, NULL, 284929, 7174077, 1.99),
  (7, 'Track 7', 1, 1, 'Artist 2', 302250, 7686422, 0.99),
  (8, 'Track 8', 5, 3, 'Artist 1', 319571, 8198767, 0.99),
  (9, 'Track 9', NULL, 2, NULL, 336892, 8711112, 1.99),
  (10, 'Track 10', 4, NULL, 'Artist 1', 354213, 9223457, 0.99);

CREATE TABLE employee (
  employee_id INTEGER NOT NULL,
  full_name VARCHAR(60) NOT NULL,
  title VARCHAR(60) NOT NULL,
  reports_to INTEGER,
  hire_date TIMESTAMP NOT NULL,
  PRIMARY KEY (employee_id),
  FOREIGN KEY (reports_to) REFERENCES employee (employee_id)
);
INSERT INTO employee (employee_id, full_name, title, reports_to, hire_date) VALUES
  (1, 'Employee 1', 'Manager', NULL, '2021-01-05 09:11:00'),
  (2, 'Employee 2', 'Manager', 1, '2021-01-31 09:12:00'),
  (3, 'Employee 3', 'Support Agent', 2, '2021-01-31 09:13:00'),
  (4, 'Employee 4', 'Support Agent', 2, '2021-02-10 09:14:00'),
  (5, 'Employee 5', 'Support Agent', 2, '2021-02-28 09:15:00'),
  (6, 'Employee 6', 'Support Agent', 1, '2021-02-28 09:16:00');

CREATE TABLE customer (
  customer_id INTEGER NOT NULL,
  full_name VARCHAR(60) NOT NULL,
  country VARCHAR(60) NOT NULL,
  support_rep_id INTEGER,
  PRIMARY KEY (customer_id),
  FOREIGN KEY (support_rep_id) REFERENCES employee (employee_id)
);
INSERT INTO customer (customer_id, full_name, country, support_rep_id) VALUES
  (1, 'Customer 1', 'USA', 3),
  (2, 'Customer 2', 'Canada', 3),
  (3, 'Customer 3', 'USA', 4),
  (4, 'Customer 4', 'Brazil', 4),
  (5, 'Customer 5', 'Canada', 3),
  (6, 'Customer 6', 'France', NULL),
  (7, 'Customer 7', 'USA', 4);

CREATE TABLE invoice (
  invoice_id INTEGER NOT NULL,
  customer_id INTEGER NOT NULL,
  invoice_date TIMESTAMP NOT NULL,
  billing_country VARCHAR(60) NOT NULL,
  total DECIMAL(10,2) NOT NULL,
  PRIMARY KEY (invoice_id),
  FOREIGN KEY (customer_id) REFERENCES customer (customer_id)
);
INSERT INTO invoice (invoice_id, customer_id, invoice_date, billing_country, total) VALUES
  (1, 1, '2024-01-05 10:11:00', 'USA', 4.96),
  (2, 1, '2024-01-31 10:12:00', 'USA', 2.97),
  (3, 2, '2024-01-31 10:13:00', 'Canada', 3.96),
  (4, 3, '2024-02-10 10:14:00', 'USA', 1.98),
  (5, 1, '2024-02-29 10:15:00', 'USA', 5.96),
  (6, 2, '2024-02-29 10:16:00', 'Canada', 2.98),
  (7, 4, '2024-03-04 10:17:00', 'Brazil', 2.97),
  (8, 5, '2024-03-15 10:18:00', 'Canada', 1.98),
  (9, 3, '2024-03-31 10:19:00', 'USA', 2.97),
  (10, 4, '2024-03-31 10:20:00', 'Brazil', 1.99),
  (11, 6, '2024-04-12 10:21:00', 'France', 1.98),
  (12, 5, '2024-06-30 10:22:00', 'Canada', 4.97),
  (13, 2, '2024-06-30 10:23:00', 'Canada', 1.98),
  (14, 1, '2024-12-31 10:24:00', 'USA', 2.97);

CREATE TABLE invoice_line (
  invoice_line_id INTEGER NOT NULL,
  invoice_id INTEGER NOT NULL,
  track_id INTEGER NOT NULL,
  unit_price DECIMAL(10,2) NOT NULL,
  quantity INTEGER NOT NULL,
  PRIMARY KEY (invoice_line_id),
  FOREIGN KEY (invoice_id) REFERENCES invoice (invoice_id),
  FOREIGN KEY (track_id) REFERENCES track (track_id)
);
INSERT INTO invoice_line (invoice_line_id, invoice_id, track_id, unit_price, quantity) VALUES
  (1, 1, 1, 0.99, 1),
  (2, 1, 2, 0.99, 2),
  (3, 1, 3, 1.99, 1),
  (4, 2, 1, 0.99, 2),
  (5, 2, 4, 0.99, 1),
  (6, 3, 2, 0.99, 2),
  (7, 3, 5, 0.99, 2),
  (8, 4, 1, 0.99, 2),
  (9, 5, 3, 1.99, 2),
  (10, 5, 4, 0.99, 2),
  (11, 6, 2, 0.99, 1),
  (12, 7, 5, 0.99, 2),
  (13, 8, 1, 0.99, 2),
  (14, 9, 1, 0.99, 2),
  (15, 9, 2, 0.99, 1),
  (16, 10, 3, 1.99, 1),
  (17, 11, 4, 0.99, 2),
  (18, 12, 5, 0.99, 1),
  (19, 12, 3, 1.99, 2),
  (20, 13, 2, 0.99, 2),
  (21, 14, 1, 0.99, 2),
  (22, 14, 4, 0.99, 1),
  (23, 6, 6, 1.99, 1),
  (24, 7, 8, 0.99, 1);

CREATE TABLE playlist (
  playlist_id INTEGER NOT NULL,
  name VARCHAR(60) NOT NULL,
  PRIMARY KEY (playlist_id)
);
INSERT INTO playlist (playlist_id, name) VALUES
  (1, 'Playlist 1'),
  (2, 'Playlist 2'),
  (3, 'Playlist 3'),
  (4, 'Playlist 4'),
  (5, 'Playlist 5');

CREATE TABLE playlist_track (
  playlist_id INTEGER NOT NULL,
  track_id INTEGER NOT NULL,
  PRIMARY KEY (playlist_id, track_id),
  FOREIGN KEY (playlist_id) REFERENCES playlist (playlist_id),
  FOREIGN KEY (track_id) REFERENCES track (track_id)
);
INSERT INTO playlist_track (playlist_id, track_id) VALUES
  (1, 1),
  (1, 2),
  (1, 3),
  (1, 4),
  (1, 7),
  (2, 1),
  (2, 3),
  (2, 5),
  (3, 1),
  (3, 2),
  (3, 6),
  (4, 9);
