/*
 * period_points.c
 *		Parsing the periods that have a name: years, quarters, months, weeks and days.
 *
 * A parser that fails leaves its cursor and its point as they were.
 */
#include "postgres.h"

#include "question/english.h"
#include "question/period.h"

#define FIRST_YEAR 1900
#define LAST_YEAR 2100

typedef bool (*PointParser)(Cursor *cursor, Point *point);

static const struct
{
	const char *names;
	int month;
	int day;
} holidays[] = {{"christmas eve", 12, 24},
				{"christmas day", 12, 25},
				{"boxing day", 12, 26},
				{"new year eve|new years eve", 12, 31},
				{"new year day|new years day", 1, 1},
				{"valentine day|valentines day", 2, 14},
				{"halloween", 10, 31}};

const Token *
cursor_peek(const Cursor *cursor, int ahead)
{
	static const Token none = {.word = "", .lemma = "", .marks = MARK_STOP};
	int at = cursor->at + ahead;

	return at >= 0 && at < cursor->sentence->count ? &cursor->sentence->tokens[at] : &none;
}

bool
cursor_take(Cursor *cursor, const char *phrases)
{
	int taken = 0;

	for (const char *at = phrases; at != NULL;)
	{
		const Token *token = cursor_peek(cursor, taken);
		size_t length = at[0] == token->word[0] ? strlen(token->word) : 0;

		if (length == 0 || strncmp(at, token->word, length) != 0 ||
			strchr(" |", at[length]) == NULL || (taken > 0 && (token->marks & MARKS_BREAK)))
		{
			at = strchr(at, '|');
			at = at == NULL ? NULL : at + 1;
			taken = 0;
			continue;
		}
		taken++;
		if (at[length] != ' ')
		{
			cursor->at += taken;
			return true;
		}
		at += length + 1;
	}
	return false;
}

/* The value of a whole number of so many digits, or -1. */
static int
digits_of(const Token *token, size_t fewest, size_t most)
{
	size_t length = strlen(token->word);

	if (!token->is_number || length < fewest || length > most ||
		token->end - token->start != (int) length || strchr(token->word, '.') != NULL)
		return -1;
	return (int) strtol(token->word, NULL, 10);
}

static int
full_year(const Token *token)
{
	int year = digits_of(token, 4, 4);

	return year >= FIRST_YEAR && year <= LAST_YEAR ? year : -1;
}

static int
any_year(const Token *token)
{
	int short_year = digits_of(token, 2, 2);

	if (short_year < 0)
		return full_year(token);
	return short_year + (short_year < 70 ? 2000 : 1900);
}

static bool
attempt_point(PointParser parser, Cursor *cursor, Point *point)
{
	Cursor trial = *cursor;
	Point parsed = *point;

	if (!parser(&trial, &parsed))
		return false;
	*cursor = trial;
	*point = parsed;
	return true;
}

DefaultCalendar
point_parse_calendar(Cursor *cursor)
{
	if (cursor_take(cursor, "fiscal|financial"))
		return CALENDAR_FISCAL;
	return cursor_take(cursor, "calendar") ? CALENDAR_GREGORIAN : CALENDAR_UNSET;
}

static void
set_calendar(Point *point, DefaultCalendar calendar)
{
	if (calendar != CALENDAR_UNSET)
		point->calendar = calendar;
}

static bool
parse_relative_year(Cursor *cursor, Point *point)
{
	cursor_take(cursor, "the");
	if (cursor_take(cursor, "last|previous|prior"))
		point->year = -1;
	else if (cursor_take(cursor, "next"))
		point->year = 1;
	else if (!cursor_take(cursor, "this|current"))
		return false;
	set_calendar(point, point_parse_calendar(cursor));
	point->has_year = point->year_is_relative = true;
	if (!cursor_take(cursor, "fy"))
		return cursor_take(cursor, "year");
	point->calendar = CALENDAR_FISCAL;
	return true;
}

static bool
parse_written_year(Cursor *cursor, Point *point)
{
	DefaultCalendar calendar;
	const Token *token;

	cursor_take(cursor, "the full|the whole|full|the");
	calendar = point_parse_calendar(cursor);
	if (cursor_take(cursor, "fy"))
		calendar = CALENDAR_FISCAL;
	else if (cursor_take(cursor, "cy"))
		calendar = CALENDAR_GREGORIAN;
	else
		cursor_take(cursor, "year of|year");
	token = cursor_peek(cursor, 0);
	point->year = calendar != CALENDAR_UNSET || (token->marks & MARK_APOSTROPHE) ? any_year(token)
																				 : full_year(token);
	point->has_year = true;
	cursor->at++;
	if (calendar == CALENDAR_UNSET && cursor_take(cursor, "fiscal year|financial year"))
		calendar = CALENDAR_FISCAL;
	else if (calendar == CALENDAR_UNSET && cursor_take(cursor, "calendar year"))
		calendar = CALENDAR_GREGORIAN;
	set_calendar(point, calendar);
	return point->year > 0;
}

bool
point_parse_year(Cursor *cursor, Point *point)
{
	return attempt_point(parse_written_year, cursor, point);
}

/* The year after a month, a quarter or a day. */
static bool
parse_year_after(Cursor *cursor, Point *point)
{
	if (cursor_peek(cursor, 0)->marks & MARK_STOP)
		return false;
	cursor_take(cursor, "of|in");
	return point_parse_year(cursor, point) || parse_relative_year(cursor, point);
}

static bool
take_year(Cursor *cursor, Point *point)
{
	return point->has_year || attempt_point(parse_year_after, cursor, point);
}

static bool
take_ordinal(Cursor *cursor, int *ordinal)
{
	const Token *token = cursor_peek(cursor, 0);
	Cursor after = {cursor->sentence, cursor->at + 1};
	int value = english_ordinal(token->word);

	if (value == 0 && cursor_peek(&after, 0)->marks == 0 && cursor_take(&after, "st|nd|rd|th"))
		value = digits_of(token, 1, 2);
	if (value <= 0)
		return false;
	*ordinal = value;
	*cursor = after;
	return true;
}

bool
cursor_take_day(Cursor *cursor, int *day)
{
	const Token *token = cursor_peek(cursor, 0);
	Cursor after = *cursor;
	int value = digits_of(token, 1, 2);

	if (!take_ordinal(&after, &value))
		after.at++;
	if (value < 1 || value > 31 || (token->marks & MARK_APOSTROPHE))
		return false;
	*day = value;
	*cursor = after;
	return true;
}

static bool
is_joined(const Token *token, int marks)
{
	return token->is_number && token->marks != 0 && (token->marks & ~marks) == 0;
}

/* 2026-03-09 and 2026-03 */
static bool
parse_iso(Cursor *cursor, Point *point)
{
	const Token *month = cursor_peek(cursor, 1);
	const Token *day = cursor_peek(cursor, 2);

	point->has_year = true;
	point->year = full_year(cursor_peek(cursor, 0));
	point->month = digits_of(month, 1, 2);
	point->grain = GRAIN_MONTH;
	cursor->at += 2;
	if (is_joined(day, month->marks) && digits_of(day, 1, 2) > 0)
	{
		point->day = digits_of(day, 1, 2);
		point->grain = GRAIN_DAY;
		cursor->at++;
	}
	return point->year > 0 && is_joined(month, MARK_DASH | MARK_SLASH | MARK_DOT) &&
		   point->month >= 1 && point->month <= 12;
}

/* 3/2026, 12/25 and 25.12.2026 */
static bool
parse_numeric(Cursor *cursor, Point *point)
{
	const Token *second = cursor_peek(cursor, 1);
	const Token *third = cursor_peek(cursor, 2);
	int first = digits_of(cursor_peek(cursor, 0), 1, 2);

	if (first < 1 || !is_joined(second, MARK_DASH | MARK_SLASH | MARK_DOT))
		return false;
	cursor->at += 2;
	if (full_year(second) > 0)
	{
		*point = (Point){.grain = GRAIN_MONTH,
						 .count = 1,
						 .has_year = true,
						 .year = full_year(second),
						 .month = first};
		return first <= 12;
	}
	point->grain = GRAIN_DAY;
	point->doubt = DOUBT_DATE_ORDER;
	point->day = first;
	point->month = digits_of(second, 1, 2);
	if (is_joined(third, second->marks) && any_year(third) > 0)
	{
		point->has_year = true;
		point->year = any_year(third);
		cursor->at++;
	}
	else if (second->marks != MARK_SLASH)
		return false;
	return point->month > 0 && Min(point->month, point->day) <= 12;
}

static bool
take_month(Cursor *cursor, Point *point)
{
	point->month = english_month(cursor_peek(cursor, 0)->word);
	cursor->at++;
	return point->month > 0;
}

/* the 9th of February 2013 */
static bool
parse_day_first(Cursor *cursor, Point *point)
{
	cursor_take(cursor, "the");
	if (!cursor_take_day(cursor, &point->day) || (cursor_peek(cursor, 0)->marks & MARKS_BREAK))
		return false;
	cursor_take(cursor, "of");
	point->grain = GRAIN_DAY;
	if (!take_month(cursor, point))
		return false;
	if (!take_year(cursor, point) && digits_of(cursor_peek(cursor, 0), 2, 2) > 0 &&
		cursor_peek(cursor, 0)->marks == cursor_peek(cursor, -1)->marks)
	{
		point->has_year = true;
		point->year = any_year(cursor_peek(cursor, 0));
		cursor->at++;
	}
	return true;
}

/* March, March 2026, March 9, March 9 2026 */
static bool
parse_month_first(Cursor *cursor, Point *point)
{
	const Token *next;

	cursor_take(cursor, "the month of|month of");
	point->is_past = cursor_take(cursor, "last|this past");
	point->is_coming = cursor_take(cursor, "next|this coming");
	if (cursor_take(cursor, "this"))
		point->has_year = point->year_is_relative = true;
	point->grain = GRAIN_MONTH;
	if (!take_month(cursor, point))
		return false;
	next = cursor_peek(cursor, 0);
	if (!(next->marks & MARKS_BREAK) && (cursor_take_day(cursor, &point->day)))
	{
		point->grain = GRAIN_DAY;
		if (!take_year(cursor, point) && digits_of(cursor_peek(cursor, -1), 2, 2) > 0)
			point->doubt = DOUBT_DAY_OR_YEAR;
		return true;
	}
	take_year(cursor, point);
	return true;
}

static bool
parse_holiday(Cursor *cursor, Point *point)
{
	for (size_t i = 0; i < lengthof(holidays); i++)
	{
		if (!cursor_take(cursor, holidays[i].names))
			continue;
		point->grain = GRAIN_DAY;
		point->month = holidays[i].month;
		point->day = holidays[i].day;
		take_year(cursor, point);
		return true;
	}
	return false;
}

/* The number of a quarter or a half, with the unit's length in quarters in count. */
static bool
take_part_of_year(Cursor *cursor, Point *point, int *number)
{
	Cursor after = {cursor->sentence, cursor->at + 1};

	if (cursor_take(cursor, "q|fq|quarter|h"))
	{
		const char *unit = cursor_peek(cursor, -1)->word;

		point->count = unit[0] == 'h' ? 2 : 1;
		set_calendar(point, unit[0] == 'f' ? CALENDAR_FISCAL : CALENDAR_UNSET);
		*number = digits_of(cursor_peek(cursor, 0), 1, 1);
		cursor->at++;
		return !(cursor_peek(cursor, -1)->marks & MARKS_BREAK);
	}
	if (cursor_peek(&after, 0)->marks == 0 && cursor_take(&after, "q|h"))
	{
		*number = digits_of(cursor_peek(cursor, 0), 1, 1);
		point->count = cursor_peek(cursor, 1)->word[0] == 'h' ? 2 : 1;
		*cursor = after;
		return true;
	}
	if (cursor_take(cursor, "last half|latter half|back half"))
	{
		*number = point->count = 2;
		return cursor_peek(cursor, 0)->word[0] == 'o';
	}
	if (!take_ordinal(cursor, number))
		return false;
	set_calendar(point, point_parse_calendar(cursor));
	point->count = cursor_take(cursor, "half year|half|semester") ? 2 : 1;
	return point->count == 2 || cursor_take(cursor, "quarter");
}

/* Q2, the second fiscal quarter of FY26, H1 2025, 1Q26 */
static bool
parse_quarter(Cursor *cursor, Point *point)
{
	int number;
	const Token *next;

	cursor_take(cursor, "the");
	set_calendar(point, point_parse_calendar(cursor));
	if (!take_part_of_year(cursor, point, &number) || number < 1 || number * point->count > 4)
		return false;
	point->grain = GRAIN_QUARTER;
	point->quarter = (number - 1) * point->count + 1;
	next = cursor_peek(cursor, 0);
	if (cursor_take(cursor, "of the year|of the calendar year"))
		take_year(cursor, point);
	else if (!take_year(cursor, point) && any_year(next) > 0 && !(next->marks & MARKS_BREAK))
	{
		point->has_year = true;
		point->year = any_year(next);
		cursor->at++;
	}
	return true;
}

/* week 23 of 2026, as ISO 8601 numbers them */
static bool
parse_week(Cursor *cursor, Point *point)
{
	if (!cursor_take(cursor, "iso week|calendar week|week|cw|w") ||
		(cursor_peek(cursor, 0)->marks & MARKS_BREAK) ||
		english_month(cursor_peek(cursor, 1)->word) > 0)
		return false;
	point->grain = GRAIN_WEEK;
	point->week = digits_of(cursor_peek(cursor, 0), 1, 2);
	cursor->at++;
	take_year(cursor, point);
	return point->week >= 1 && point->week <= 53;
}

static bool
parse_within_year(Cursor *cursor, Point *point)
{
	return attempt_point(parse_quarter, cursor, point) ||
		   attempt_point(parse_day_first, cursor, point) ||
		   attempt_point(parse_month_first, cursor, point) ||
		   attempt_point(parse_holiday, cursor, point) || attempt_point(parse_week, cursor, point);
}

/* 2025, and FY26 Q1 */
static bool
parse_year_first(Cursor *cursor, Point *point)
{
	Cursor after;
	Point within = {.count = 1};

	if (!point_parse_year(cursor, point))
		return false;
	point->grain = GRAIN_YEAR;
	after = *cursor;
	if (!(cursor_peek(cursor, 0)->marks & (MARKS_BREAK | MARK_OPEN)) &&
		parse_within_year(&after, &within) && !within.has_year)
	{
		point_lend_year(&within, point);
		*point = within;
		*cursor = after;
	}
	return true;
}

static bool
parse_date(Cursor *cursor, Point *point)
{
	return attempt_point(parse_iso, cursor, point) || attempt_point(parse_numeric, cursor, point) ||
		   parse_within_year(cursor, point) || attempt_point(parse_year_first, cursor, point);
}

/* Monday 2 September */
static bool
parse_weekday_and_date(Cursor *cursor, Point *point)
{
	int weekday = english_weekday(cursor_peek(cursor, 0)->word);

	cursor->at++;
	if (weekday == 0 || !parse_date(cursor, point))
		return false;
	point->weekday = weekday;
	if (point->doubt == DOUBT_DAY_OR_YEAR)
		point->doubt = DOUBT_NONE;
	return point->grain == GRAIN_DAY;
}

bool
point_parse_named(Cursor *cursor, Point *point)
{
	return attempt_point(parse_weekday_and_date, cursor, point) || parse_date(cursor, point);
}
