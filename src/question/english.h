/*
 * english.h
 *		What the rules know of English. It is all in the tables of english_*.c; none of it comes
 *		from a layer. Words are passed in lower case.
 */
#ifndef METRIC_AGENT_ENGLISH_H
#define METRIC_AGENT_ENGLISH_H

#include "question/token.h"

/* The part that a run of words plays in a question. */
typedef enum Role
{
	/* Found in the layer, or parsed. */
	ROLE_UNKNOWN,
	ROLE_METRIC,
	ROLE_FIELD, /* a dimension, an entity or a model */
	ROLE_VALUE,
	ROLE_TERM,
	ROLE_PERIOD,
	ROLE_NUMBER,
	ROLE_GLOSS, /* a word that the metric's own description uses */

	/* Keywords that need no place. */
	ROLE_FILLER,
	ROLE_ARTICLE,
	ROLE_VERB,
	ROLE_PREPOSITION,
	ROLE_OF,
	ROLE_WITH,
	ROLE_RELATIVE,
	ROLE_WHICH,
	ROLE_ALL,
	ROLE_ONLY,
	ROLE_LIST,
	ROLE_VAGUE,
	ROLE_FOLLOW_UP,
	ROLE_AND,
	ROLE_COMBINED,
	ROLE_DIRECTION,

	/* Keywords that the grammar must place. */
	ROLE_OR,
	ROLE_BY,
	ROLE_PER,
	ROLE_EACH,
	ROLE_ACROSS,
	ROLE_SPLIT,
	ROLE_SEPARATELY,
	ROLE_VERSUS,
	ROLE_NOT,
	ROLE_INCLUDING,
	ROLE_MISSING,
	ROLE_GRAIN,
	ROLE_DATE_PART,
	ROLE_WEEKDAYS,
	ROLE_TREND,
	ROLE_EXTREME,
	ROLE_SORT,
	ROLE_COMPARATOR,
	ROLE_SHARE,
	ROLE_CHANGE,
	ROLE_SHIFT,
	ROLE_QUANTITY,
	ROLE_UNIT,
	ROLE_FORECAST,
	ROLE_WHY,
	ROLE_EXTENT,
	ROLE_CALENDAR,
	ROLE_EVERYWHERE,
	ROLE_PURPOSE
} Role;

#define FIRST_KEYWORD_ROLE ROLE_FILLER
#define FIRST_BINDING_ROLE ROLE_OR

typedef uint64 RoleSet;

#define ROLE(name) (UINT64CONST(1) << ROLE_##name)

/* Shades of meaning within a role. */
typedef enum Shade
{
	SHADE_NONE,
	SHADE_FROM, /* DIRECTION */
	SHADE_TO,
	SHADE_PREFIX,  /* NOT: it binds to the next value alone. FILLER: it could qualify a noun */
	SHADE_POSTFIX, /* NOT, INCLUDING, COMPARATOR: it follows what it governs */
	SHADE_CONTAINS,
	SHADE_ADVERB, /* GRAIN */
	SHADE_HIGH,	  /* EXTREME, SORT */
	SHADE_LOW,
	SHADE_TOP,
	SHADE_BOTTOM,
	SHADE_BEST,
	SHADE_WORST,
	SHADE_FAST,
	SHADE_SLOW,
	SHADE_IN_ORDER, /* SORT: by the groups themselves */
	SHADE_RELATIVE, /* SHARE, CHANGE: in percent */
	SHADE_COUNT,	/* QUANTITY */
	SHADE_HOW_MUCH,
	SHADE_AMOUNT,
	SHADE_MONEY, /* QUANTITY, UNIT */
	SHADE_TOTAL,
	SHADE_AVERAGE,
	SHADE_DISTINCT,
	SHADE_ALL_TIME, /* EXTENT */
	SHADE_SO_FAR,
	SHADE_NOW,
	SHADE_LATEST,
	SHADE_CLOSING,
	SHADE_FISCAL, /* CALENDAR */
	SHADE_ADDS,	  /* FOLLOW_UP, VERB */
	SHADE_OPEN	  /* RELATIVE: it may be the question word. CHANGE: the two figures will do */
} Shade;

typedef struct Keyword
{
	Role role;
	Shade shade;
	int number;		   /* a Grain, or a set of weekdays with a bit for each */
	const char *name;  /* an operator, a date part, a unit, or what a superlative measures */
	const char *words; /* its phrases, parted by "|" */
} Keyword;

typedef struct Paraphrase
{
	const char *phrases; /* parted by "|" */
	const char *words;	 /* they stand for the one of these that fits a name in the layer */
} Paraphrase;

typedef enum WordClass
{
	WORDS_CLITIC,
	WORDS_AUXILIARY,
	WORDS_BEFORE_NOUN,
	WORDS_SLIGHT,	   /* a phrase means the same without them */
	WORDS_LINK,		   /* in a phrase, they end its head */
	WORDS_CONTRAST,	   /* what follows them in a description is not what the metric is */
	WORDS_COUNTING,	   /* "how many" says them */
	WORDS_COUNTED,	   /* "how many" and a verb say them */
	WORDS_MEASURING,   /* "how much" says them */
	WORDS_RATE,		   /* they stand for each other */
	WORDS_AVERAGING,   /* a name is often said without them */
	WORDS_LABELLING,   /* a dimension's name is often said without them */
	WORDS_NAME_SUFFIX, /* so is a value */
	WORDS_KIND,		   /* a dimension so named says what each row is */
	WORDS_TITLE,
	WORDS_MONEY,
	WORDS_UNIT,
	WORDS_DEGREES,
	WORDS_GENERIC, /* after a value, they only say what kind of thing it is */
	WORDS_ACTOR,   /* as a verb's subject, they mean everyone */
	WORDS_STRETCH, /* beside a range of dates, they only say that it is one */
	WORDS_NO_VALUE,
	WORDS_SOURCE,
	WORDS_TARGET,
	WORDS_PLAN,
	WORDS_PASSING, /* stems of the statuses that rows pass through */
	WORDS_STATE,   /* as adjectives, they do not mean what their verbs do */
	WORDS_GOOD,
	WORDS_BAD,
	WORDS_TIME, /* the period parser's vocabulary */
	WORDS_FOREIGN,
	WORDS_PLACE,
	WORDS_ORDINARY,
	WORD_CLASS_COUNT
} WordClass;

/* Whether the word, or its singular, is of the class. */
extern bool english_is(const char *word, WordClass word_class);

/* Whether it is any word or inflection that the tables have. Such a word is never a typo. */
extern bool english_knows(const char *word);

/* Both return their argument itself when they have nothing to change. */
extern const char *english_spelling(const char *word);
extern const char *english_singular(const char *word);

extern const char *english_stem(const char *lemma);
extern const List *english_echoed(const char *word); /* the words that it only repeats */
extern bool english_is_verb_form(const char *word);
extern bool english_is_gerund(const char *word);

/* The longest keyword that starts at a token and stops by *end, which is moved to where it does. */
extern const Keyword *english_keyword(const Sentence *sentence, int first, int *end);

/* Whether a word alone is one of those that carry no meaning in a question. */
extern bool english_is_filler(const char *word);

/* Each gives 0 for any other word. */
extern int english_month(const char *word);
extern int english_weekday(const char *word);
extern int english_cardinal(const char *word);
extern int english_ordinal(const char *word);
extern int english_multiplier(const char *word);

/* The words that a typo may be corrected to, besides the layer's. */
extern const List *english_vocabulary(void);

/* The tables. Each array ends with an empty entry. */
extern const Keyword english_keywords[];
extern const char *const english_classes[WORD_CLASS_COUNT];
extern const Paraphrase english_paraphrases[];
extern const char english_ordinary_words[];
extern const char english_place_names[];
extern const char english_spellings[];
extern const char english_plurals[];
extern const char english_past_forms[];
extern const char english_kin[];
extern const char english_echoes[];
extern const char english_months[];
extern const char english_weekdays[];
extern const char english_cardinals[];
extern const char english_ordinals[];
extern const char english_multipliers[];

#endif
