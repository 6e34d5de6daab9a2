/*
 * period_parse.c
 *		Parsing relative periods, and the ranges that any two periods make.
 *
 * Each parser works on a cursor of its own, which its caller keeps only if it succeeds.
 */
#include "postgres.h"

#include "question/english.h"
#include "question/period.h"

#define MAX_COUNT 5000

typedef bool (*PeriodParser)(Cursor *cursor, Period *period);

/* Phrases that need no parsing. */
static const struct
{
	const char *phrases;
	Point point;
} fixed_points[] = {
	{"the day before yesterday|day before yesterday", {POINT_RELATIVE, GRAIN_DAY, 1, .offset = -2}},
	{"yesterday|last night", {POINT_RELATIVE, GRAIN_DAY, 1, .offset = -1}},
	{"today", {POINT_RELATIVE, GRAIN_DAY, 1, .is_latest = true}},
	{"the week after next|week after next", {POINT_RELATIVE, GRAIN_WEEK, 1, .offset = 2}},
	{"the month after next|month after next", {POINT_RELATIVE, GRAIN_MONTH, 1, .offset = 2}},
	{"tomorrow", {POINT_RELATIVE, GRAIN_DAY, 1, .offset = 1}},
	{"fytd|fy ytd|fiscal ytd|fiscal year to date|financial year to date|fy to date",
	 {POINT_RELATIVE, GRAIN_YEAR, 1, .calendar = CALENDAR_FISCAL, .is_to_date = true}},
	{"ytd|year to date|the year to date|the year so far|year so far|calendar year to date",
	 {POINT_RELATIVE, GRAIN_YEAR, 1, .is_to_date = true}},
	{"fiscal qtd|fiscal quarter to date",
	 {POINT_RELATIVE, GRAIN_QUARTER, 1, .calendar = CALENDAR_FISCAL}},
	{"qtd|quarter to date|the quarter so far",
	 {POINT_RELATIVE, GRAIN_QUARTER, 1, .is_to_date = true}},
	{"mtd|month to date|the month so far", {POINT_RELATIVE, GRAIN_MONTH, 1, .is_to_date = true}},
	{"wtd|week to date|the week so far", {POINT_RELATIVE, GRAIN_WEEK, 1, .is_to_date = true}},
	{"ltm|ttm", {POINT_RELATIVE, GRAIN_MONTH, 12, .offset = -12}},
	{"last fy|previous fy|prior fy",
	 {POINT_RELATIVE, GRAIN_YEAR, 1, .calendar = CALENDAR_FISCAL, .offset = -1}},
	{"this fy|current fy", {POINT_RELATIVE, GRAIN_YEAR, 1, .calendar = CALENDAR_FISCAL}},
	{"ly|py", {POINT_EARLIER, GRAIN_YEAR, 1, .offset = -1}},
	{"the previous period|previous period|the prior period|prior period|the period before|the "
	 "preceding period",
	 {POINT_EARLIER, GRAIN_NONE, 1, .offset = -1}}};

static bool
take_grain(Cursor *cursor, Grain *grain)
{
	Grain named = grain_from_name(cursor_peek(cursor, 0)->lemma);

	if (named < GRAIN_DAY)
		return false;
	*grain = named;
	cursor->at++;
	return true;
}

static bool
take_count(Cursor *cursor, int *count)
{
	const Token *token = cursor_peek(cursor, 0);
	long value = token->is_number ? strtol(token->word, NULL, 10) : english_cardinal(token->word);

	if (value < 1 || value > MAX_COUNT || strchr(token->word, '.') != NULL)
		return false;
	*count = (int) value;
	cursor->at++;
	return true;
}

/* "3 full fiscal quarters", in which only the unit is needed */
static bool
take_length(Cursor *cursor, Point *point, bool *says_whole)
{
	const char *whole = "full|completed|complete|whole|closed|entire";

	*says_whole = cursor_take(cursor, whole);
	take_count(cursor, &point->count);
	*says_whole = cursor_take(cursor, whole) || *says_whole;
	point->calendar = point_parse_calendar(cursor);
	return take_grain(cursor, &point->grain) &&
		   (point->count > 1 || !cursor_peek(cursor, -1)->is_plural);
}

/* this month, the last 3 months, next week */
static bool
parse_counted(Cursor *cursor, Point *point)
{
	bool has_article = cursor_take(cursor, "the");
	bool is_rolling = false;
	bool says_whole;
	int direction = -1;

	if (cursor_take(cursor, "this past|past|trailing|rolling"))
		is_rolling = true;
	else if (cursor_take(cursor, "next|this coming|coming|upcoming"))
		direction = 1;
	else if (cursor_take(cursor, "this|current"))
		direction = 0;
	else if (cursor_take(cursor, "previous|prior|preceding"))
		point->may_be_earlier = true;
	else if (cursor_take(cursor, "latest|most recent"))
		point->is_latest = true;
	else if (!cursor_take(cursor, "last"))
		return false;
	if (!take_length(cursor, point, &says_whole) || (direction == 0 && point->count > 1))
		return false;
	point->kind = POINT_RELATIVE;
	point->offset = direction < 0 ? -point->count : direction;
	if (direction < 0 && point->count == 1 && !says_whole && point->grain > GRAIN_DAY &&
		point->calendar == CALENDAR_UNSET && !point->may_be_earlier && !point->is_latest &&
		(is_rolling || (has_article && point->grain == GRAIN_YEAR)))
		point->doubt = DOUBT_ROLLING;
	return true;
}

/* 2 months ago, the month before last, the month before, a year earlier */
static bool
parse_distance(Cursor *cursor, Point *point)
{
	bool is_single = cursor_take(cursor, "a|one");
	bool says_whole;

	cursor_take(cursor, "the");
	if (!take_length(cursor, point, &says_whole))
		return false;
	point->kind = POINT_RELATIVE;
	point->offset = -point->count;
	if (cursor_take(cursor, "ago"))
	{
		point->may_be_earlier = is_single || point->count == 1;
		point->count = 1;
		point->is_ago = true;
		return true;
	}
	if (point->count == 1 && cursor_take(cursor, "before last"))
	{
		point->offset = -2;
		return true;
	}
	point->kind = POINT_EARLIER;
	return cursor_take(cursor, "before that|before it|before|earlier|prior|previously");
}

/* the same month last year */
static bool
parse_same(Cursor *cursor, Point *point)
{
	Point back = {.count = 1};
	Cursor trial;

	if (!cursor_take(cursor,
					 "the same|same|the corresponding|corresponding|the equivalent|this time"))
		return false;
	take_count(cursor, &point->count);
	point_parse_calendar(cursor);
	if (!take_grain(cursor, &point->grain))
		cursor_take(cursor, "period|time|point|stretch|span");
	cursor_take(cursor, "of|in|from");
	trial = *cursor;
	if (point_parse_year(&trial, &back))
		*point = (Point){POINT_EARLIER, GRAIN_YEAR, 1, .has_year = true, .year = back.year};
	else if ((parse_counted(&trial, &back) || (trial = *cursor, parse_distance(&trial, &back))) &&
			 back.offset == -1 && back.grain == GRAIN_YEAR)
		*point = (Point){POINT_EARLIER, GRAIN_YEAR, 1, .offset = -1};
	else
		return false;
	*cursor = trial;
	return true;
}

/* last Friday, last weekend */
static bool
parse_weekday(Cursor *cursor, Point *point)
{
	if (!cursor_take(cursor, "last|this past"))
		return false;
	point->kind = POINT_RELATIVE;
	point->grain = GRAIN_DAY;
	point->count = strcmp(cursor_peek(cursor, 0)->word, "weekend") == 0 ? 2 : 1;
	point->weekday = point->count == 2 ? SATURDAY : english_weekday(cursor_peek(cursor, 0)->word);
	cursor->at++;
	return point->weekday > 0;
}

static bool
parse_fixed(Cursor *cursor, Point *point)
{
	for (size_t i = 0; i < lengthof(fixed_points); i++)
	{
		if (cursor_take(cursor, fixed_points[i].phrases))
		{
			*point = fixed_points[i].point;
			return true;
		}
	}
	return false;
}

static bool
parse_plain_point(Cursor *cursor, Point *point)
{
	static bool (*const parsers[])(Cursor *, Point *) = {
		parse_fixed, point_parse_named, parse_same, parse_counted, parse_distance, parse_weekday};

	for (size_t i = 0; i < lengthof(parsers); i++)
	{
		Cursor trial = *cursor;

		*point = (Point){.count = 1};
		if (parsers[i](&trial, point))
		{
			*cursor = trial;
			return true;
		}
	}
	return false;
}

/* the first ten days of, the week of, the 12 months ending */
static bool
take_slice(Cursor *cursor, Point *slice)
{
	bool says_whole;

	cursor_take(cursor, "the");
	if (cursor_take(cursor, "w c|wc|w e"))
	{
		slice->slice =
			strcmp(cursor_peek(cursor, -1)->word, "e") == 0 ? SLICE_ENDING : SLICE_STARTING;
		slice->grain = GRAIN_WEEK;
		return true;
	}
	if (cursor_take(cursor, "first"))
		slice->slice = SLICE_FIRST;
	else if (cursor_take(cursor, "last|final|trailing"))
		slice->slice = SLICE_LAST;
	if (!take_length(cursor, slice, &says_whole))
		return false;
	if (slice->slice != SLICE_NONE && cursor_take(cursor, "of|in"))
		return slice->grain != GRAIN_QUARTER || slice->slice == SLICE_LAST || slice->count > 1;
	if (cursor_take(cursor, "ending on|ending in|ending|ended on|ended in|ended") ||
		(slice->count > 1 && slice->slice == SLICE_NONE && cursor_take(cursor, "to|through|up to")))
		slice->slice = SLICE_ENDING;
	else if (slice->slice != SLICE_NONE)
		return false;
	else if (cursor_take(cursor, "starting on|starting|beginning on|beginning|commencing"))
		slice->slice = SLICE_STARTING;
	else if (slice->grain == GRAIN_WEEK && cursor_take(cursor, "of"))
		slice->slice = SLICE_WEEK_OF;
	return slice->slice != SLICE_NONE;
}

static bool
parse_point(Cursor *cursor, Point *point)
{
	Cursor trial = *cursor;
	Point slice = {.count = 1};

	if (!take_slice(&trial, &slice) || !parse_plain_point(&trial, point) ||
		point->kind == POINT_EARLIER || (slice.slice == SLICE_WEEK_OF && point->grain != GRAIN_DAY))
		return parse_plain_point(cursor, point);
	point->slice = slice.slice;
	point->slice_count = slice.count;
	point->slice_grain = slice.grain;
	if (point->calendar == CALENDAR_UNSET)
		point->calendar = slice.calendar;
	if (point->doubt == DOUBT_DAY_OR_YEAR && slice.grain <= GRAIN_WEEK)
		point->doubt = DOUBT_NONE;
	*cursor = trial;
	return true;
}

/* One end of a range, where "the start of" and "the end of" add nothing. */
static bool
parse_bound(Cursor *cursor, Point *point, const char *edge)
{
	if (cursor_take(cursor, edge))
	{
		Cursor trial = *cursor;

		*point = (Point){POINT_RELATIVE, .count = 1};
		if (cursor_take(&trial, "the") &&
			(point->calendar = point_parse_calendar(&trial), take_grain(&trial, &point->grain)) &&
			!cursor_peek(&trial, 0)->is_number)
		{
			*cursor = trial;
			return true;
		}
	}
	return parse_point(cursor, point) && point->kind != POINT_EARLIER;
}

#define START_OF "the start of|the beginning of|start of|beginning of"
#define END_OF "the end of|end of|the close of|year end|month end|end"

/* A day alone, which takes its month from the range's other end. */
static bool
parse_lone_day(Cursor *cursor, Point *point)
{
	*point = (Point){POINT_NAMED, GRAIN_DAY, .count = 1};
	cursor_take(cursor, "the");
	return cursor_take_day(cursor, &point->day);
}

static bool
take_range_link(Cursor *cursor, bool is_between)
{
	const char *links = "up to and including|to and including|up to|up until|to|through|thru|until|"
						"till|til|->";

	return (is_between && cursor_take(cursor, "and")) || cursor_take(cursor, links) ||
		   (cursor_peek(cursor, 0)->marks & (MARK_DASH | MARKS_BREAK)) == MARK_DASH;
}

static bool
parse_range_end(Cursor *cursor, Period *period)
{
	Cursor trial = *cursor;

	if (parse_bound(&trial, &period->to, END_OF) && period->to.doubt != DOUBT_ROLLING)
	{
		*cursor = trial;
		if (period->from.month == 0 && period->from.day > 0)
		{
			period->from.month = period->to.month;
			return period->to.kind == POINT_NAMED && period->to.grain == GRAIN_DAY &&
				   period->to.doubt != DOUBT_DATE_ORDER;
		}
		return true;
	}
	if (period->from.month == 0 || period->from.day == 0 ||
		period->from.doubt == DOUBT_DATE_ORDER || !parse_lone_day(cursor, &period->to) ||
		period->to.day < period->from.day)
		return false;
	period->to.month = period->from.month;
	period->from.doubt = DOUBT_NONE;
	trial = *cursor;
	cursor_take(&trial, "of");
	if (point_parse_year(&trial, &period->to))
		*cursor = trial;
	return true;
}

static bool
parse_range(Cursor *cursor, Period *period)
{
	bool is_between = cursor_take(cursor, "between");
	bool says_from = cursor_take(cursor, "from|since");
	Cursor start = *cursor;

	if (!parse_bound(cursor, &period->from, START_OF))
	{
		*cursor = start;
		if (!parse_lone_day(cursor, &period->from))
			return false;
	}
	if (!take_range_link(cursor, is_between))
		return false;
	period->shape = SHAPE_SINCE;
	period->stops_now = cursor_take(cursor, "now|today|the present|present") ||
						((says_from || period->from.month > 0) && cursor_take(cursor, "date"));
	if (period->stops_now)
		return period->from.month > 0 || period->from.day == 0;
	period->shape = SHAPE_RANGE;
	return parse_range_end(cursor, period);
}

static bool
parse_open_range(Cursor *cursor, Period *period)
{
	if (cursor_take(
			cursor,
			"since|starting from|starting in|starting on|starting|beginning in|on or after"))
	{
		period->shape = SHAPE_SINCE;
		period->stops_now = strcmp(cursor_peek(cursor, -1)->word, "since") == 0;
		return parse_bound(cursor, &period->from, START_OF);
	}
	if (cursor_take(cursor,
					"up to and including|up to|up until|until|till|through|thru|on or before"))
	{
		period->shape = SHAPE_UNTIL;

		/* "Through 2025" can also mean during it. */
		return parse_bound(cursor, &period->from, END_OF) &&
			   (period->from.grain != GRAIN_YEAR || cursor_peek(cursor, -2)->word[0] != 't');
	}
	if (cursor_take(cursor, "after|later than"))
		period->shape = SHAPE_AFTER;
	else if (cursor_take(cursor, "before|prior to|earlier than|pre"))
		period->shape = SHAPE_BEFORE;
	return period->shape != SHAPE_POINT && parse_bound(cursor, &period->from, "");
}

static bool
parse_as_of(Cursor *cursor, Period *period)
{
	bool is_as_of = cursor_take(cursor, "as of|as at");

	period->shape = SHAPE_AS_OF;
	if (cursor_take(cursor, END_OF "|quarter end|close of") || is_as_of)
		return !(cursor_peek(cursor, 0)->marks & MARKS_BREAK) &&
			   parse_point(cursor, &period->from) && period->from.kind != POINT_EARLIER;
	return parse_point(cursor, &period->from) &&
		   cursor_take(cursor, "month end|year end|quarter end|close");
}

static bool
parse_single(Cursor *cursor, Period *period)
{
	if (!parse_point(cursor, &period->from))
		return false;
	if (cursor_take(cursor, "onwards|onward|and onwards|or later|and later|and after|forward"))
		period->shape = SHAPE_SINCE;
	else if (cursor_take(cursor, "or earlier|or before|and earlier"))
		period->shape = SHAPE_UNTIL;
	return true;
}

static bool
sentence_has(const Sentence *sentence, const char *phrases)
{
	for (int i = 0; i < sentence->count; i++)
	{
		if (cursor_take(&(Cursor){sentence, i}, phrases))
			return true;
	}
	return false;
}

/* The words around "Mar 26" often tell a day from a year. */
static void
settle_day_or_year(Point *point, const Period *period, const Sentence *sentence, int first)
{
	if (point->doubt != DOUBT_DAY_OR_YEAR)
		return;
	if (cursor_take(&(Cursor){sentence, first - 1}, "on") || period->shape == SHAPE_AS_OF ||
		sentence_has(sentence, "day|daily"))
		point->doubt = DOUBT_NONE;
	else if (sentence_has(sentence, "month|monthly") &&
			 !sentence_has(sentence, "last month|this month"))
		*point = (Point){
			POINT_NAMED,		  GRAIN_MONTH, 1, .has_year = true, .year = 2000 + point->day,
			.month = point->month};
	else if (period->shape == SHAPE_RANGE)
		point->doubt = DOUBT_NONE;
}

Period *
period_parse(const Sentence *sentence, int first, int *end)
{
	static const PeriodParser parsers[] = {parse_range, parse_open_range, parse_as_of,
										   parse_single};

	if (sentence->tokens[first].marks == 0)
		return NULL;
	for (size_t i = 0; i < lengthof(parsers); i++)
	{
		Cursor cursor = {sentence, first};
		Period period = {.shape = SHAPE_POINT};

		if (!parsers[i](&cursor, &period) || cursor_peek(&cursor, 0)->marks == 0)
			continue;
		settle_day_or_year(&period.from, &period, sentence, first);
		settle_day_or_year(&period.to, &period, sentence, first);
		*end = cursor.at;
		return memcpy(palloc(sizeof(Period)), &period, sizeof(Period));
	}
	return NULL;
}

/* Whether it is written in plain years, which may be numbers of another kind. */
bool
period_is_bare_year(const Period *period)
{
	const Point *point = &period->from;

	return point->kind == POINT_NAMED && point->grain == GRAIN_YEAR && point->slice == SLICE_NONE &&
		   point->calendar == CALENDAR_UNSET &&
		   (period->shape != SHAPE_RANGE || period->to.grain == GRAIN_YEAR);
}
