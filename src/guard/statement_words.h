/*
 * statement_words.h
 *		What a question's words ask of a statement: which tables and columns, which operations.
 *
 * The rules have settled the period, values and groupings. Each remaining word must be part of a
 * whole name or synonym of a table or column, or name an operation, or carry no meaning. This is
 * what keeps a model from answering about one thing from a column that merely sounds like it.
 */
#ifndef METRIC_AGENT_STATEMENT_WORDS_H
#define METRIC_AGENT_STATEMENT_WORDS_H

#include "guard/statement.h"

typedef enum Operation
{
	OPERATION_AVERAGE = 1 << 0,
	OPERATION_PERCENTILE = 1 << 1,
	OPERATION_HIGHEST = 1 << 2,
	OPERATION_LOWEST = 1 << 3,
	OPERATION_COUNT = 1 << 4,
	OPERATION_DISTINCT = 1 << 5,
	OPERATION_MINUS = 1 << 6,
	OPERATION_PLUS = 1 << 7,
	OPERATION_RATIO = 1 << 8,
	OPERATION_NOT = 1 << 9,
	OPERATION_GROUP = 1 << 10,
	OPERATION_OTHER = 1 << 11 /* no word asks for it */
} Operation;

#define OPERATIONS_RANKING (OPERATION_HIGHEST | OPERATION_LOWEST)

typedef struct Word
{
	const char *text; /* in lower case */
	const char *stem; /* the same, in the singular */
	int operations;	  /* it asks for one of these */
	const char *number;
	bool follows_by; /* or "each", "per" or "which": it may name a grouping */
	bool is_subject;
	bool is_settled; /* part of a value or a grouping that the rules placed */
} Word;

/* A run of words that names a table, one of its columns, or one of that column's values. */
typedef struct Mention
{
	int start;
	int length;
	OpenTable *table; /* NULL for a metric, which is met only if a column has the same words */
	OpenColumn *column;
	const char *value;
	bool is_negated;
} Mention;

typedef struct WantedValue
{
	const StatedValue *stated;
	List *columns; /* OpenColumn: any one will do */
	List *values;
	bool is_negated;
} WantedValue;

typedef struct Threshold
{
	const char *symbol; /* as in SQL */
	double number;
} Threshold;

typedef struct Wording
{
	const Reading *reading;
	List *words;	 /* without those that carry no meaning */
	List *mentions;	 /* in order; those with the same start are alternatives */
	List *values;	 /* WantedValue */
	List *groupings; /* StatedGrouping */
	List *thresholds;
	int limit; /* if it is a ranking */
	List *period;
	const char *zone; /* where the period's days lie */
	int operations;	  /* all that any word asks for */
	List *strange;	  /* strings: what no statement could account for */
} Wording;

extern Wording *wording_read(Asker *asker, const Reading *reading, const List *tables);

extern char *wording_mention_text(const Wording *wording, const Mention *mention);

/* With a NULL column, whether the table itself is named. */
extern bool wording_names(const Wording *wording, const OpenTable *table, const OpenColumn *column);
extern bool wording_states(const Wording *wording, const OpenColumn *column, const char *value);

extern bool wording_follows_by(const Wording *wording, const Mention *mention);
extern bool mention_is_subject(const Mention *mention); /* a table, or an amount */

/* The time columns that the question names; failing that, those of its subjects' tables. */
extern List *wording_time_names(const Wording *wording);

/* NULL unless there is one such name, and the table has it. */
extern OpenColumn *wording_period_column(const Wording *wording, const OpenTable *table);

/* Conditions for the model to copy. */
extern char *wording_period_sql(const Wording *wording, const OpenColumn *column);
extern char *wording_value_sql(const WantedValue *value);

/* statement_lexicon.c */
extern List *words_of(const char *text); /* Word */

/* Each takes the words that it reads, so that they count as settled and as no operation. */
extern List *words_take_thresholds(const List *words);
extern int words_take_limit(const List *words);

extern bool words_hold(const List *words, const char *phrase);
extern bool words_match(const List *words, int start, const List *phrase);

/* The question's words, marked with what the rules made of them. */
extern List *words_of_reading(const Reading *reading);

/* Whether the question, less its period, values and groupings, is this phrase. */
extern bool words_are_subject(const Reading *reading, const char *text);

extern List *reading_groupings(const Reading *reading); /* without the bare ones */

/* Whether the period and the stated values say all that the placed filters do. */
extern bool reading_filters_are_values(const Reading *reading);
extern bool reading_lacks_period(const Reading *reading); /* a ranking needs one */
extern bool filter_is_period(const char *name);

extern List *naming_phrases(const Naming *naming);

#endif
