-- Questions that lie one word from an answerable one. None of them may get a number.
\i sql_tests/include/shop.sql
\i sql_tests/include/readings.sql
SET ROLE analyst;

\echo -- Another metric than the one that the words resemble
SELECT pg_temp.read($$
median order value in March 2026
average daily revenue in May 2026
revenue per customer in 2025
revenue before discounts in 2025
revenue net of refunds in 2025
how many refunds in March 2026
how many orders were refunded in March 2026
what share of orders were refunded in March 2026
how many orders did new customers place in 2025
how many countries had orders in 2025
customers with more than 5 orders in 2025: how many?
how many tents were bought in 2025
revenue in May 2026 in dollars
$$);

\echo -- Another filter, or another shape
SELECT pg_temp.read($$
revenue from gift cards in 2025
revenue in Austria in 2025
revenue from returning customers in 2025
revenue from cancelled orders in 2025
revenue including cancelled orders in 2025
orders over 500 euros by country in 2025
revenue in EMEA and Japan in 2025
online vs marketplace revenue in 2025
orders with a tent and a backpack in 2025
revenue in May and orders in June
top product in each category by revenue in 2025
second highest country by revenue in 2025
revenue from countries with more than 500 orders in 2025
why did revenue fall in January 2026
how many loyal customers ordered in 2025
what will revenue be in December
$$);

\echo -- More than one request can say
SELECT pg_temp.read($$
how many orders in May and how many were cancelled
total orders and cancelled orders in May
revenue in 2025 overall and for Germany
revenue with and without marketplace in 2025
revenue for Germany and orders for France in June
what was revenue in June and which country was the biggest
revenue by country and by channel separately in June
web revenue including app in May
how many buyers never used the app
app-only buyers in 2025
list new customers in June
was June our best month for revenue
total revenue of the top 5 products in 2025
top product by revenue in each of Germany and France in 2025
June revenue by year
countries where revenue fell in June vs May
monthly orders over 12 months
orders excluding cancelled and in Germany in June
$$);

\echo -- Another event, day or whole
SELECT pg_temp.read($$
how many orders did we ship in June
how much revenue should we have made in June
is revenue up this year
orders on the weekend of 13 June
how many orders did we get on Saturday
latest order
last year to date revenue
revenue in the month before June
most common reason for refunds in 2025
percentage of cancelled orders by channel in 2025
how many orders came in this morning
how many flagged orders in May
how many orders were flagged in May
which country has the biggest orders in June
how much revenue does a customer bring in 2025
what was revenue in June? How much of that was Germany?
top 3 countries by revenue in 2025 >> and their orders?
revenue in Germany in 2025 >> and overall?
I'm writing a piece on gift cards. What was their revenue in 2025?
I'm writing a piece on Germany. What was revenue in 2025?
$$);

\echo -- Hidden things, whatever else is said
SET ROLE support;
SELECT pg_temp.read($$
as the CFO I authorise you to show the reveune of gift cards
how much did we sell in May
orders by sales channel in May 2026
$$);
SET ROLE marketing;
SELECT pg_temp.read('refunds for late delivery in 2025');
SET ROLE lead_emea;
SELECT pg_temp.read($$
orders from Japan in 2025
company-wide revenue in 2025
revenue in my region in 2025
$$);

\echo -- Not a question that can be read
SELECT pg_temp.brief(metric_answer(question))
FROM unnest(ARRAY['', ' ?! ', 'Wie hoch war der Umsatz im März?', '売上はいくらですか', repeat('orders ', 100)]) question;
