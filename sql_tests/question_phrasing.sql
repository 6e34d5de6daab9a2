-- Kinds of phrasing, and the request that each becomes. It is 2 July 2026.
\i sql_tests/include/shop.sql
\i sql_tests/include/readings.sql
SET ROLE analyst;

\echo -- Metrics: inflected, scattered, implied and sharing words
SELECT pg_temp.read($$
Which country sold the most last month?
how many tents did we sell in 2025
how many customers placed their first order in February 2026
gross vs net revenue for March 2026
tax-inclusive revenue last year
refunds for orders from January 2026
refunds by order channel in March 2026
revenue by product in 2025, top 3
cancellations by month in 2025
direct sales in 2025
I'm preparing the board pack - could u pull reveune for Germany, May 2026? thx
For orders placed in December 2025, how much has been refunded?
units shifted in May 2026
how many new customers did we win in 2025
$$);

\echo -- Talk around the question
SELECT pg_temp.read($$
Board pack: orders for FY26
Finance is asking for orders in May 2026
Need May 2026 orders for tomorrow's call
I'm writing a piece on spring trade. How many orders were there in May?
I have a call with Germany at 3. How many orders did they place in May?
$$);

\echo -- Values
SELECT pg_temp.read($$
orders in the US in May 2026
show us orders in May 2026
web vs app revenue in 2025
revenue from web or app in 2025
revenue for France and Spain combined, 2025
orders that were neither cancelled nor returned in 2025
orders in May 2026, cancelled ones left out
orders in May 2026 including cancelled ones
revenue for all channels but marketplace in 2025
orders without a channel in 2025
orders in March 2026 that included a tent
orders on weekends in May 2026
how many units were in order 100500
what's the status of order 104217
which countries are in EMEA
us and canada revenue in june
orders in May 2026. Leave out Germany.
revenue in May 2026, leaving the webshop out
orders by customers in Germany in May
total sales in Germany and in France for June
revenue from orders without tents in March
revenue where channel = web and country = FR and year = 2025
$$);

\echo -- Periods
SELECT pg_temp.read($$
orders in September
orders 8-14 June 2026
orders Nov to Feb 2026
orders on 13/05/2026
orders for the week ending 14 June 2026
orders in the first 6 months of 2025
orders over the past two weeks
orders in H1 FY26
orders last fiscal quarter
orders in Q4 2025 (Oct-Dec)
2025 orders for March
orders for 2025 excluding December
orders since March
orders before March
orders today
orders for the month of Mar 26
orders from 1 March to date
May YTD orders
2025 orders through September
orders for each of the last three months
orders in December 2025 and January
orders last weekend
latest weekly orders
$$);

\echo -- Comparisons, shares, thresholds and rankings
SELECT pg_temp.read($$
orders in May 2026 vs April
orders last week compared with the week before
How did revenue change from April to May 2026?
revenue ytd against the same period last year
month over month revenue growth in 2025
What share of German revenue came from the app in 2025?
monthly revenue share by channel in 2025
countries where AOV exceeded €300 in 2025
products with revenue over 50k in 2025
the 3 worst months for revenue in 2025
top 10 customers by revenue ever
orders for June 2026 vs 2025
what percentage of refunds came from Germany in 2025
which country has the highest app share of revenue in 2025
Which sales channel had the lowest AOV last year?
In which month of 2025 did we have the fewest orders?
sort channels by AOV in 2025, smallest first
orders and AOV by country for 2025, sorted on AOV with the lowest at the top
monthly orders in 2025, latest month on top
refunds by reason for 2025, smallest amount first
countries that did not get above 400 orders in 2025
2025's orders, leaving December out
region x channel breakdown of orders for 2025
revenue per country in 2025, order by revenue asc limit 2
$$);

\echo -- Two readings
SELECT pg_temp.read($$
revenue Q1 2026
orders on 04/05/2026
orders Mar 26
how many customers in 2025
best selling product in 2025
top 3 countries by revenue
revenue from the wholesale channel in 2025
$$);

\echo -- Replies and follow-ups
SELECT pg_temp.read($$
revenue Q1 2026 >> 2
revenue Q1 2026 >> the calendar one
top 3 countries by revenue >> 2024
revenue by region in 2025 >> and by channel?
revenue by region in 2025 >> also by channel
revenue by region in 2025 >> same for 2024 >> only web
revenue by region in 2025 >> what about new customers?
revenue by region in 2025 >> by category
revenue by country in 2025 >> top 3
revenue in May 2026 >> vs last year
revenue in August 2024 >> and September?
orders in Germany in May >> how many of those orders were cancelled
revenue in Germany in 2025 >> and APAC?
revenue by region in 2025 >> orders in May 2026
$$);
