CASE
  WHEN TRIM(`outlook`) = 'overcast' THEN 'yes'
  WHEN TRIM(`outlook`) = 'sunny' THEN CASE
    WHEN TRIM(`humidity`) = 'normal' THEN 'yes'
    ELSE 'no'
  END
  WHEN TRIM(`wind`) = 'strong' THEN 'no'
  ELSE 'yes'
END
