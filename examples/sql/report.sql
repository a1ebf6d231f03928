-- Counts the model's predictions for each species, inside the database. To run it:
--
--   treecast compile examples/models/penguins.json -o penguins.sql --dialect sqlite --table penguins --view predicted
--   sqlite3 :memory: '.read examples/sql/schema.sql' \
--       '.import --csv --skip 1 examples/data/penguins.csv penguins' \
--       '.read penguins.sql' '.read examples/sql/report.sql'

SELECT species, prediction, count(*) AS birds
FROM predicted
GROUP BY species, prediction
ORDER BY species, birds DESC;
