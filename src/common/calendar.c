/*
 * calendar.c
 *		Arithmetic on local times, over PostgreSQL's own date code.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/datetime.h"

#include "common/calendar.h"

static const struct
{
	const char *name;
	int64 microseconds;
	int months;
} grains[] = {
	[GRAIN_NONE] = {"", 1, 0},
	[GRAIN_NANOSECOND] = {"nanosecond", 1, 0}, /* PostgreSQL keeps nothing finer than 1 us */
	[GRAIN_MICROSECOND] = {"microsecond", 1, 0},
	[GRAIN_MILLISECOND] = {"millisecond", 1000, 0},
	[GRAIN_SECOND] = {"second", USECS_PER_SEC, 0},
	[GRAIN_MINUTE] = {"minute", USECS_PER_MINUTE, 0},
	[GRAIN_HOUR] = {"hour", USECS_PER_HOUR, 0},
	[GRAIN_DAY] = {"day", USECS_PER_DAY, 0},
	[GRAIN_WEEK] = {"week", 7 * USECS_PER_DAY, 0},
	[GRAIN_MONTH] = {"month", 0, 1},
	[GRAIN_QUARTER] = {"quarter", 0, 3},
	[GRAIN_YEAR] = {"year", 0, MONTHS_PER_YEAR},
};

const char *
grain_name(Grain grain)
{
	return grains[grain].name;
}

Grain
grain_from_name(const char *name)
{
	for (Grain grain = GRAIN_NANOSECOND; name != NULL && grain <= GRAIN_YEAR; grain++)
	{
		if (pg_strcasecmp(name, grains[grain].name) == 0)
			return grain;
	}
	return GRAIN_NONE;
}

int
grain_months(Grain grain)
{
	return grains[grain].months;
}

const char *
weekday_name(Weekday day)
{
	return days[day % 7];
}

bool
weekday_from_name(const char *name, Weekday *day)
{
	for (Weekday candidate = MONDAY; name != NULL && candidate <= SUNDAY; candidate++)
	{
		if (pg_strcasecmp(name, weekday_name(candidate)) == 0)
		{
			*day = candidate;
			return true;
		}
	}
	return false;
}

bool
calendar_make_day(int year, int month, int day, Timestamp *result)
{
	if (year < 1 || year > 9999 || month < 1 || month > MONTHS_PER_YEAR || day < 1 ||
		day > day_tab[isleap(year)][month - 1])
		return false;
	*result = (date2j(year, month, day) - POSTGRES_EPOCH_JDATE) * USECS_PER_DAY;
	return true;
}

struct pg_tm
calendar_fields(Timestamp time)
{
	struct pg_tm fields = {0};
	fsec_t fraction;

	if (TIMESTAMP_NOT_FINITE(time) || timestamp2tm(time, NULL, &fields, &fraction, NULL, NULL) != 0)
		ereport(ERROR,
				(errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE), errmsg("period is out of range"),
				 errhint("Use dates between the years 1 and 9999.")));
	return fields;
}

Weekday
calendar_weekday(Timestamp time)
{
	struct pg_tm fields = calendar_fields(time);
	int day = j2day(date2j(fields.tm_year, fields.tm_mon, fields.tm_mday));

	return day == 0 ? SUNDAY : (Weekday) day;
}

Timestamp
calendar_add(Timestamp time, int count, Grain grain)
{
	Interval unit = {.time = grains[grain].microseconds, .month = grains[grain].months};
	Datum span = DirectFunctionCall2(interval_mul, IntervalPGetDatum(&unit), Float8GetDatum(count));

	return DatumGetTimestamp(
		DirectFunctionCall2(timestamp_pl_interval, TimestampGetDatum(time), span));
}

Timestamp
calendar_floor(Timestamp time, Grain grain, Weekday week_start)
{
	if (TIMESTAMP_NOT_FINITE(time) || grain <= GRAIN_MICROSECOND)
		return time;
	if (grain == GRAIN_WEEK)
		return calendar_floor(time, GRAIN_DAY, week_start) -
			   ((calendar_weekday(time) + 7 - week_start) % 7) * USECS_PER_DAY;
	return DatumGetTimestamp(DirectFunctionCall2(
		timestamp_trunc, CStringGetTextDatum(grain_name(grain)), TimestampGetDatum(time)));
}

Timestamp
calendar_ceiling(Timestamp time, Grain grain, Weekday week_start)
{
	Timestamp start = calendar_floor(time, grain, week_start);

	return start == time ? time : calendar_add(start, 1, grain);
}

Timestamp
calendar_last_day(Timestamp end)
{
	return TIMESTAMP_NOT_FINITE(end) ? end : calendar_floor(end - 1, GRAIN_DAY, MONDAY);
}

Timestamp
calendar_local(TimestampTz instant, const char *zone)
{
	return DatumGetTimestamp(DirectFunctionCall2(timestamptz_zone, CStringGetTextDatum(zone),
												 TimestampTzGetDatum(instant)));
}

TimestampTz
calendar_instant(Timestamp time, const char *zone)
{
	return DatumGetTimestampTz(
		DirectFunctionCall2(timestamp_zone, CStringGetTextDatum(zone), TimestampGetDatum(time)));
}

char *
calendar_day_text(Timestamp time)
{
	return calendar_time_text(calendar_floor(time, GRAIN_DAY, MONDAY));
}

char *
calendar_time_text(Timestamp time)
{
	char *text = palloc(MAXDATELEN + 1);
	fsec_t fraction = (fsec_t) ((time % USECS_PER_SEC + USECS_PER_SEC) % USECS_PER_SEC);
	struct pg_tm fields;

	if (TIMESTAMP_NOT_FINITE(time))
	{
		EncodeSpecialTimestamp(time, text);
		return text;
	}
	fields = calendar_fields(time);
	if (time % USECS_PER_DAY == 0)
		EncodeDateOnly(&fields, USE_ISO_DATES, text);
	else
		EncodeDateTime(&fields, fraction, false, 0, NULL, USE_ISO_DATES, text);
	return text;
}

/* Takes one of the separators, if any are given, and exactly width digits. */
static bool
take_number(const char **cursor, const char *separators, int width, int *number)
{
	const char *digits = *cursor;

	if (separators != NULL && (*digits == '\0' || strchr(separators, *digits++) == NULL))
		return false;
	if (strspn(digits, "0123456789") < (size_t) width)
		return false;
	for (*number = 0; width > 0; width--)
		*number = *number * 10 + (*digits++ - '0');
	*cursor = digits;
	return true;
}

static bool
parse_clock(const char *cursor, Timestamp *time, Grain *written)
{
	int number;

	if (!take_number(&cursor, " T", 2, &number) || number >= HOURS_PER_DAY)
		return false;
	*written = GRAIN_HOUR;
	*time += number * USECS_PER_HOUR;
	while (*written > GRAIN_SECOND && take_number(&cursor, ":", 2, &number))
	{
		if (number >= SECS_PER_MINUTE)
			return false;
		*time += number * grains[--*written].microseconds;
	}
	if (*written == GRAIN_SECOND && *cursor == '.')
	{
		cursor++;
		for (int64 unit = USECS_PER_SEC / 10; take_number(&cursor, NULL, 1, &number); unit /= 10)
		{
			*time += number * unit;
			*written = unit >= 1000 ? GRAIN_MILLISECOND : GRAIN_MICROSECOND;
		}
	}
	return *cursor == '\0';
}

/* PostgreSQL's own input would take far more, some of it by guessing the order of day and month. */
bool
calendar_parse(const char *text, Timestamp *start, Grain *written)
{
	int year;
	int month = 1;
	int day = 1;

	if (!take_number(&text, NULL, 4, &year))
		return false;
	*written = GRAIN_YEAR;
	if (take_number(&text, "-", 2, &month))
		*written = take_number(&text, "-", 2, &day) ? GRAIN_DAY : GRAIN_MONTH;
	else if (*text == '-')
	{
		text++;
		if (!take_number(&text, "Qq", 1, &month))
			return false;
		month = month * 3 - 2;
		*written = GRAIN_QUARTER;
	}
	if (!calendar_make_day(year, month, day, start))
		return false;
	return *text == '\0' || (*written == GRAIN_DAY && parse_clock(text, start, written));
}
