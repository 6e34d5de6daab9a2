/*
 * layer.h
 *		The semantic layer, as a backend caches it.
 *
 * Every shape of file loads to this one form. It has no measures: a metric that names one takes
 * over its aggregation, and a cumulative or conversion metric's measure becomes a private simple
 * metric. Defaults are filled in and references are pointers. The loader has refused cycles, and
 * SQL that the guard cannot read. Lists of names hold C strings.
 */
#ifndef METRIC_AGENT_LAYER_H
#define METRIC_AGENT_LAYER_H

#include "common/calendar.h"
#include "common/doc.h"
#include "common/outcome.h"

typedef struct Model Model;
typedef struct Metric Metric;
typedef struct TimeSpine TimeSpine;

typedef struct TableName
{
	const char *schema; /* both as in pg_class, unquoted */
	const char *name;
} TableName;

/* What people call a thing. Only the name is always there. */
typedef struct Naming
{
	const char *name;
	const char *label;
	const char *description;
	List *synonyms;
} Naming;

typedef enum EntityKind
{
	ENTITY_PRIMARY,
	ENTITY_UNIQUE,
	ENTITY_FOREIGN,
	ENTITY_NATURAL
} EntityKind;

typedef struct Entity
{
	Naming naming;
	int index; /* in Layer.entities */
	Model *model;
	EntityKind kind;
	const char *expr;
} Entity;

typedef struct Dimension
{
	Naming naming;
	int index; /* in Layer.dimensions */
	Model *model;
	const char *expr;
	Grain grain; /* GRAIN_NONE for a categorical dimension */
	bool is_partition;
	bool private_values;
	const char *copy_of; /* the name of a joined time that always equals this one; or NULL */
	Doc *value_synonyms; /* an object of value to array of strings, or NULL */
} Dimension;

/* Either a table and its load column, or a query. */
typedef struct LoadSource
{
	TableName table;
	const char *column;
	const char *query;
} LoadSource;

typedef struct Feed
{
	const char *name;
	int index;	   /* in Layer.feeds */
	List *sources; /* LoadSource; the earliest counts. NIL if static */
	bool is_static;
	bool append_only;
} Feed;

struct Model
{
	Naming naming;
	int index; /* in Layer.models */
	TableName table;
	const char *primary_entity; /* its primary entity's name, even if that has no column; or NULL */
	List *entities;
	List *dimensions;
	Dimension *default_time; /* or NULL */
	Dimension *valid_from;	 /* a validity window has both */
	Dimension *valid_to;
	Feed *feed;			 /* or NULL */
	struct Reach *reach; /* graph.c's, filled when first needed */
};

typedef struct CustomGrain
{
	const char *name;
	const char *column;
	TimeSpine *spine;
} CustomGrain;

struct TimeSpine
{
	TableName table;
	const char *column;
	Grain grain;
};

/* "7 days", or a number of a custom grain's periods. A count of 0 means none. */
typedef struct TimeWindow
{
	int count;
	Grain grain;
	CustomGrain *custom;
} TimeWindow;

typedef enum Aggregation
{
	AGG_OF_SUM,
	AGG_OF_SUM_BOOLEAN,
	AGG_OF_COUNT,
	AGG_OF_COUNT_DISTINCT,
	AGG_OF_AVERAGE,
	AGG_OF_MIN,
	AGG_OF_MAX,
	AGG_OF_PERCENTILE /* a median too */
} Aggregation;

/* What a simple metric aggregates. */
typedef struct Measure
{
	Model *model;
	Aggregation aggregation;
	const char *expr;
	Dimension *time; /* NULL only if the model has no time dimension to count on */
	double percentile;
	bool discrete_percentile;
	Dimension *non_additive; /* or NULL */
	bool takes_latest;		 /* of non_additive; else the earliest */
	List *window_groupings;	 /* Entity */
} Measure;

typedef struct MetricInput
{
	Metric *metric;
	const char *alias; /* its name in a derived metric's expr; never NULL */
	List *filters;
	TimeWindow offset;
	Grain offset_to_grain;
} MetricInput;

typedef enum MetricKind
{
	METRIC_SIMPLE,
	METRIC_RATIO,	   /* inputs: numerator, denominator */
	METRIC_DERIVED,	   /* inputs: any */
	METRIC_CUMULATIVE, /* inputs: one simple metric */
	METRIC_CONVERSION  /* inputs: base, conversion; both simple */
} MetricKind;

typedef enum PeriodAggregation
{
	PERIOD_FIRST,
	PERIOD_LAST,
	PERIOD_AVERAGE
} PeriodAggregation;

typedef struct ConstantProperty
{
	const char *base; /* each names a dimension or entity of its own side's model */
	const char *conversion;
} ConstantProperty;

struct Metric
{
	Naming naming;
	int index; /* in Layer.metrics */
	MetricKind kind;
	bool is_private;	 /* an input only: never listed or asked for */
	List *filters;		 /* SQL with templates; all must hold */
	Grain default_grain; /* or GRAIN_NONE */
	List *inputs;		 /* MetricInput */

	/* Simple */
	Measure measure;
	bool join_to_timespine;
	const char *fill_nulls_with; /* an integer's digits, or NULL */

	/* Derived */
	const char *expr;

	/* Cumulative; a conversion has a window too */
	TimeWindow window;
	Grain grain_to_date;
	PeriodAggregation period_aggregation;

	/* Conversion */
	const char *entity;
	bool counts_conversions; /* else it is their rate */
	List *constant_properties;

	/* From config.meta */
	const char *unit;
	List *tags;
	List *not_for;
	int settling_days; /* as declared here, not inherited */
	const char *event_time;
	bool forward_looking;
	Metric *same_as; /* the coarser metric that this one restates */
};

typedef struct Term
{
	List *phrases;
	Doc *means;		  /* part of a request, or NULL */
	Decline *decline; /* or NULL */
} Term;

typedef struct SavedQuery
{
	Naming naming;
	Doc *request;
} SavedQuery;

/* One entry of the layer's roles. */
typedef struct Policy
{
	const char *role;
	Doc *rows; /* by model name, "all" or filters; NULL if every row is open */
	List *deny;
	List *mask;
	const char *min_group_entity; /* or NULL */
	int min_group_size;
	bool generated_sql;
	bool acts_on_behalf; /* may pass on_behalf_of */
} Policy;

typedef enum DayMonthOrder
{
	DATE_ORDER_UNSET,
	DATE_ORDER_DMY,
	DATE_ORDER_MDY
} DayMonthOrder;

typedef enum DefaultCalendar
{
	CALENDAR_UNSET,
	CALENDAR_GREGORIAN,
	CALENDAR_FISCAL
} DefaultCalendar;

typedef struct Layer
{
	MemoryContext context; /* holds all of it, and whatever other modules derive from it */
	uint64 generation;	   /* differs for each copy that this backend reads; keys their caches */
	const char *version;   /* a fingerprint of the content */

	List *models;
	List *entities;
	List *dimensions;
	List *metrics; /* in order of name */
	List *spines;  /* finest first */
	List *custom_grains;
	List *feeds;
	List *terms;
	List *saved_queries;
	List *policies;
	Doc *sections;			 /* see layer_section */
	struct Listing *listing; /* listing.c's, filled when first needed */
	struct Shelf *shelf;	 /* the certified blocks, likewise */

	List *time_zones; /* never empty */
	Weekday week_start;
	DayMonthOrder date_order;
	DefaultCalendar default_calendar;
	const char *loaded_by; /* a role; NULL while the layer is being verified */
	const char *reader;	   /* or NULL */
} Layer;

/*
 * The whole layer, whoever asks; raises ERRCODE_METRIC_NO_LAYER if none is loaded. A copy that is
 * replaced stays valid until the transaction ends.
 */
extern Layer *layer_current(void);
extern Layer *layer_if_loaded(void); /* the same, but NULL if none is */

/* Each gives NULL for an unknown name. */
extern Metric *layer_metric(const Layer *layer, const char *name);
extern Model *layer_model(const Layer *layer, const char *name);
extern CustomGrain *layer_custom_grain(const Layer *layer, const char *name);
extern SavedQuery *layer_saved_query(const Layer *layer, const char *name);
extern Dimension *model_dimension(const Model *model, const char *name);
extern Entity *model_entity(const Model *model, const char *name);

/* The entries (Doc) of one of the lists that sections.c registers, such as "hints". */
extern List *layer_section(const Layer *layer, const char *key);

extern const char *layer_zone(const Layer *layer); /* the first */
extern char *table_name_sql(TableName table);	   /* quoted and qualified */

/* For lists of any struct whose first field is its name. Finding needs them in order of name. */
extern void *named_find(const List *sorted, const char *name);
extern List *named_names(const List *named);

extern const char *aggregation_name(Aggregation aggregation);
extern bool aggregation_from_name(const char *name, Aggregation *aggregation);
extern const char *time_window_text(TimeWindow window); /* "7 days" */

extern const char *metric_kind_name(MetricKind kind);
extern bool metric_kind_from_name(const char *name, MetricKind *kind);
extern const char *metric_definition(const Metric *metric); /* its description, or one built */

/* The simple metrics whose rows a request groups and filters: a conversion's base only. */
extern List *metric_leaves(const Metric *metric);

/* Whether its groups sum to its total, over time too. */
extern bool metric_is_additive(const Metric *metric);
extern bool metric_has_shares(const Metric *metric, bool over_time);

/* Whether it counts things, so that no rows means 0: any count, or a sum of 1 or of booleans. */
extern bool metric_is_count(const Metric *metric);

#endif
