/*
 * parse.h
 *		One attempt to account for every word of a question. See README in this folder.
 */
#ifndef METRIC_AGENT_PARSE_H
#define METRIC_AGENT_PARSE_H

#include "common/strings.h"
#include "question/lexicon.h"
#include "question/period.h"

/* What a reading pays for each way of explaining words. The cheapest reading is taken. */
#define COST_INEXACT 1
#define COST_SCATTERED 2
#define COST_NAMED 3 /* a dimension or a value */
#define COST_GLOSS 5
#define COST_NOUN 6
#define COST_VERB_FOR_NOUN 8
#define COST_SHORTENED 10
#define COST_RESTATED 15 /* a metric moved to its finer counterpart */
#define COST_PARTIAL 20
#define COST_NO_METRIC 30
#define COST_UNPLACED 100

/* The words that a reading takes for a metric. */
typedef struct Mention
{
	Metric *metric;
	const MetricPhrase *phrase; /* NULL if no words name it */
	TokenSet tokens;
	int cost;
	bool is_contiguous;
	bool is_partial;
	bool lacks_head;
	bool is_doubtful; /* it needs other words' support, or the asker's */
	bool is_verb;	  /* a verb stands for its name, which is a noun */
	bool is_restated;
} Mention;

/* What starts at one token, whichever metrics are meant. */
typedef struct Offer
{
	List *matches;
	Period *period;
	int period_end;
} Offer;

typedef struct Question
{
	Asker *asker;
	Lexicon *lexicon;
	Sentence *sentence;
	Offer *offers;
	List *mentions;
	List *swallowed;  /* Mention: whole names of metrics inside longer names */
	int year;		  /* in a follow-up, the one under discussion; or 0 */
	Doc *corrections; /* an array of objects with "from" and "to" */
} Question;

typedef struct Span
{
	Role role;
	int index; /* in Parse.spans */
	int first;
	int end;
	bool is_placed;
	Keyword keyword;  /* zeroed for any other role */
	Mention *mention; /* METRIC */
	List *senses;	  /* FIELD, VALUE, TERM */
	Period *period;
	double number; /* NUMBER, and a PERIOD that is one plain year */
	bool is_percent;
	bool is_described; /* GLOSS: the word is in the description, and not only in a name */
	Model *glossed;	   /* GLOSS: the joined model whose time it describes, or NULL */
	struct Condition *condition;
	struct Grouping *grouping;
} Span;

/* A filter. Several values of one dimension make one. */
typedef struct Condition
{
	const char *name;
	Route *route; /* NULL for a part of the metrics' time, and for a term's filter */
	Span *first;
	Span *last;
	List *values; /* strings */
	bool matches_null;
	Doc *test; /* instead of values, as a request writes it */
	bool is_negated;
	bool is_any;
	int members;	 /* how many things the question lists */
	bool is_divided; /* it asks for a row for each */
	bool is_stated_divided;
} Condition;

typedef struct Grouping
{
	Span *span;
	Role introduced_by; /* ROLE_UNKNOWN if nothing does */
	List *names;		/* an entity's key comes with its name */
	Route *route;
	Grain grain; /* set if it buckets the metrics' time */
} Grouping;

typedef struct Threshold
{
	Metric *metric;
	Doc *test;
} Threshold;

typedef struct Ranking
{
	bool is_asked;
	int direction; /* -1 for highest first, 1 for lowest first */
	const char *column;
	int limit; /* 0 for none */
	Grouping *ranked;
} Ranking;

typedef struct Timing
{
	List *ranges; /* NIL if no period is stated */
	Grain grain;
	CustomGrain *custom;
	bool is_open;
	bool is_all_time;
	const char *compare;
} Timing;

typedef struct Parse
{
	Question *question;
	Asker *asker;
	Choices *choices;
	bool is_thorough;  /* it may ask the warehouse; readings are compared without */
	bool is_follow_up; /* it changes an earlier request, which may supply what it lacks */
	List *mentions;
	List *metrics;
	List *models; /* those whose rows the metrics count, or the one that is listed */
	Span *spans;
	int span_count;
	Clock clock;

	List *conditions;
	List *groupings;
	List *thresholds;
	List *meanings; /* Doc: parts of requests, from terms */
	Ranking ranking;
	Timing timing;
	Doc *share;
	List *caveats;

	int cost;
	Decline *decline;	/* final, whatever else is left open */
	const char *gap;	/* why some word has no place, if more is known than that */
	bool is_doubtful;	/* complete, but to be confirmed */
	bool is_impossible; /* the choices taken contradict the words */
	bool is_everywhere;
	bool restates_description;
} Parse;

/* A test that takes a span's place away, and what to tell the asker after quoting it. */
typedef struct Objection
{
	bool (*applies)(const Parse *parse, const Span *span);
	const char *reason;
} Objection;

#define foreach_span(var, parse) \
	for (Span *var = (parse)->spans; var < (parse)->spans + (parse)->span_count; var++)

/* Words that can stand between any two that belong together. */
#define ROLES_SLIGHT (ROLE(FILLER) | ROLE(ARTICLE) | ROLE(ALL))
#define ROLES_LINKING                                                                         \
	(ROLES_SLIGHT | ROLE(VERB) | ROLE(PREPOSITION) | ROLE(OF) | ROLE(WITH) | ROLE(RELATIVE) | \
	 ROLE(DIRECTION) | ROLE(GLOSS))

#define ROLES_QUALIFYING                                                                   \
	(ROLES_SLIGHT | ROLE(VALUE) | ROLE(TERM) | ROLE(PERIOD) | ROLE(NOT) | ROLE(WEEKDAYS) | \
	 ROLE(OF) | ROLE(AND) | ROLE(OR) | ROLE(VERSUS))

/* parse.c */
extern Parse *parse_question(Question *question, List *mentions, Choices *choices, bool is_thorough,
							 bool is_follow_up);
extern bool parse_is_complete(const Parse *parse);
extern bool parse_has_levels_only(const Parse *parse);
extern int parse_choose(Parse *parse, const char *question, List *labels);
extern void parse_note(Parse *parse, const Span *span, const char *meaning);
extern void parse_forbid(Parse *parse, const Span *span);
extern void parse_object(Parse *parse, const Objection *objections); /* up to an empty one */
extern Condition *parse_add_condition(Parse *parse, const char *name, Route *route, Span *span);
extern Grouping *parse_add_grouping(Parse *parse, Span *span, const char *name, Route *route);
extern Grouping *parse_series(const Parse *parse); /* the finest grouping by time, or NULL */

/* spans.c */
extern void spans_divide(Parse *parse);

static inline bool
span_is(const Span *span, RoleSet roles)
{
	return span != NULL && (roles & (UINT64CONST(1) << span->role)) != 0;
}

/* span_search.c; each takes and may return NULL */
extern bool span_has(const Span *span, Role role, Shade shade);
extern Span *span_before(const Parse *parse, const Span *span, RoleSet skipped);
extern Span *span_after(const Parse *parse, const Span *span, RoleSet skipped);
extern Span *span_before_in_clause(const Parse *parse, const Span *span, RoleSet skipped);
extern Span *span_after_in_clause(const Parse *parse, const Span *span, RoleSet skipped);
extern Span *span_find(const Parse *parse, RoleSet roles);
extern Span *span_find_shade(const Parse *parse, Role role, Shade shade);
extern Span *span_find_change(const Parse *parse);
extern RoleSet span_roles_between(const Span *a, const Span *b);
extern void span_place_between(Span *a, Span *b, RoleSet roles);
extern void span_retype(Span *span, Role role);
extern const Token *span_head(const Parse *parse, const Span *span); /* its last token */
extern bool span_says(const Parse *parse, const Span *span, const char *phrases); /* starts so */
extern int span_marks(const Parse *parse, const Span *span);
extern char *span_quote(const Parse *parse, const Span *span);

/* mention.c */
extern List *mentions_find(Question *question);
extern bool match_ends_in_noun(const Question *question, const Match *match); /* and is a value */

/* gloss.c */
extern bool gloss_explains(const Parse *parse, Span *span);
extern bool gloss_is_of_time(const Parse *parse, const Token *token);
extern bool gloss_is_of_dimension(const Dimension *dimension, const Token *token);
extern bool gloss_is_in_name(const Dimension *dimension, const Token *token);
extern bool gloss_has(const Parse *parse, const Metric *metric, const Token *token);
extern bool gloss_names_setting(const Parse *parse, int first, Shade cue, int *end);
extern bool gloss_supports(const Parse *parse, const Mention *mention);
extern bool gloss_describes(const Parse *parse, const Metric *metric, const Token *token);
extern bool gloss_restates(const Parse *parse, const Token *marker, const Token *word);
extern bool gloss_bars(const Parse *parse, const Metric *metric);

/* reach.c */
extern List *reach_routes(const Parse *parse, const Sense *sense, bool fanning_out);
extern Route *reach_label(const Parse *parse, const Route *entity_route);
extern Model *reach_model_of(const Parse *parse, const Sense *sense);
extern bool reach_has_model(const Parse *parse, const Model *model);
extern bool reach_same_role(const Route *a, const Route *b);
extern Shade reach_direction(const Parse *parse, const Route *route);
extern bool reach_has_direction(const Parse *parse, Shade direction);
extern bool span_is_reached(const Parse *parse, const Span *span);
extern bool route_is_to_parts(const Route *route);
extern const char *route_label(const Route *route);

/* presence.c */
extern double presence_weight(const Parse *parse, const Route *route, const char *value);
extern bool presence_is_filtered(const Parse *parse, const Dimension *dimension);
extern bool presence_is_excluded(const Parse *parse, const Dimension *dimension, const char *value);

/* traits.c: what kind of number a metric is */
extern const char *metric_label(const Metric *metric);
extern bool metric_is_countable(const Metric *metric);
extern bool metric_counts_rows(const Metric *metric, const Model *model);
extern bool metric_counts_some(const Metric *metric); /* only the rows that pass a test */
extern bool metric_is_average(const Metric *metric);
extern bool metric_is_percent(const Metric *metric);
extern bool metric_is_money(const Metric *metric);
extern bool metric_has_unit(const Metric *metric, const Span *span, const Token *token);
extern bool metric_is_balance(const Metric *metric);
extern bool metric_is_planned(const Metric *metric);
extern bool metric_is_cumulative(const Metric *metric);
extern Shade metric_direction(const Metric *metric); /* whether it is of leaving or of arriving */
extern int metric_polarity(const Metric *metric);	 /* 1 if more is better, -1 if worse, or 0 */

/* binding.c: which dimension a value belongs to */
typedef struct Binding
{
	Route *route;
	List *values;
	Fit fit;
	bool is_hidden;
} Binding;

extern Binding *binding_choose(Parse *parse, Span *span, const Condition *listed_with, Shade cue,
							   bool wants_any);

/* The grammar, in the order that it runs. */
extern void grammar_framing(Parse *parse);
extern void grammar_idioms(Parse *parse);
extern void grammar_asides(Parse *parse);
extern void grammar_lookups(Parse *parse);
extern void grammar_field_thresholds(Parse *parse);
extern void grammar_filters(Parse *parse);
extern void grammar_groupings(Parse *parse);
extern void grammar_metric_thresholds(Parse *parse);
extern void grammar_periods(Parse *parse);
extern void grammar_extents(Parse *parse);
extern void grammar_share(Parse *parse);
extern void grammar_divisions(Parse *parse);
extern void grammar_comparison(Parse *parse);
extern void grammar_ranking(Parse *parse);
extern void grammar_mentions(Parse *parse);
extern void grammar_subject(Parse *parse);
extern void grammar_connectives(Parse *parse);
extern void grammar_scope(Parse *parse);
extern void grammar_verbs(Parse *parse);
extern void grammar_fillers(Parse *parse);

/* Shared between its parts. */
extern Grouping *grammar_group_by_time(Parse *parse, Span *span, Grain grain, CustomGrain *custom);
extern void grammar_note_absent_groups(Parse *parse, const Metric *metric);
extern void grammar_take_last_day(Parse *parse);
extern void grammar_ask_period(Parse *parse, bool offers_all_time);
extern bool span_has_own_period(const Parse *parse, const Span *noun);
extern bool route_is_numeric(const Route *route);
extern Span *grammar_introducer(const Parse *parse, const Span *span);

/* write.c */
extern Doc *write_request(const Parse *parse);
extern Doc *write_condition(const Condition *condition);
extern void write_period(Doc *filters, Asker *asker, const char *time, const Timing *timing);

#endif
