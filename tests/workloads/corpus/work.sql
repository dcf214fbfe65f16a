CREATE TABLE item(id INTEGER PRIMARY KEY, name TEXT, price REAL);
INSERT INTO item
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ROWS)
SELECT i, printf('item%x', i * 7919 % 10007), i * 0.37 FROM n;
CREATE INDEX by_name ON item(name);
SELECT count(*), sum(total) FROM (SELECT sum(price) AS total FROM item GROUP BY name);
SELECT count(*) FROM item AS a JOIN item AS b ON a.name = b.name WHERE a.id < 2000;
