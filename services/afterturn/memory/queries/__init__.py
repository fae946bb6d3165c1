"""The SQL of the memory schema.

Some statements steer Postgres' planner. `column + 0` keeps it from using that column's index where another is better.
`OFFSET 0`, or `LIMIT 1` in a lateral join, keeps a subquery a look-up for each row, which might otherwise be a scan.
"""
