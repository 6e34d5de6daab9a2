/*
 * lexicon.h
 *		The layer's words, indexed for look-up.
 *
 * It holds what the asker may not see as well, marked as such, so that a question about a hidden
 * thing is refused and not misread. Nothing hidden may reach a message.
 */
#ifndef METRIC_AGENT_LEXICON_H
#define METRIC_AGENT_LEXICON_H

#include "access/access.h"
#include "question/english.h"
#include "question/wordmap.h"

/* How words fit a name, the best first. */
typedef enum Fit
{
	FIT_WHOLE,
	FIT_START, /* they are a value's first words */
	FIT_PART,
	FIT_KIN /* they only share its stem */
} Fit;

/* One thing that a phrase can mean: a term, a model, an entity, a dimension or a value of one. */
typedef struct Sense
{
	Term *term;
	Model *model;
	Entity *entity;
	Dimension *dimension;
	const char *value;
	Fit fit;
	bool is_code; /* a few capitals, which in lower case may be some other word */
	bool is_hidden;
	int word_count; /* a value's lemmas, kept if it can be named in part */
	const char **words;
} Sense;

/* The senses of the tokens from some start up to end. */
typedef struct Match
{
	int end;
	List *senses;
} Match;

typedef struct MetricPhrase
{
	Metric *metric;
	const Doc *means; /* for a term or a saved query, the request that it stands for */
	Sentence *words;  /* without the slight ones */
	int head;		  /* the word that the others qualify */
	bool has_link;
	bool is_variant; /* made from another with an entity's synonym */
	bool is_tag;
	bool is_description; /* the few words that a description opens with */
} MetricPhrase;

/* Phrases to senses, and the words that they are made of. */
typedef struct PhraseBook
{
	WordMap *phrases; /* by lemmas; the beginning of a phrase is a key too */
	WordMap *kin;	  /* by stems */
	WordMap *words;
	WordMap *initials; /* the same words by first letter, for typos */
} PhraseBook;

/* What the catalog gives: the same for every asker. */
typedef struct Names
{
	MemoryContext context;
	PhraseBook book;
	List *metric_phrases;
	WordMap *metric_stems;		 /* MetricPhrase */
	List **finer;				 /* by metric: those that restate it */
	struct Gloss **glosses;		 /* by metric; gloss.c fills them when first needed */
	Shade *dimension_directions; /* SHADE_FROM or SHADE_TO for one end of a movement */
	Shade *entity_directions;
} Names;

/* What the value index gives one asker. */
typedef struct Values
{
	MemoryContext context;
	PhraseBook book;
	WordMap *parts;	  /* Sense, by each word of a value that has several */
	WordMap *weights; /* presence.c's findings */
	List *unindexed;  /* Dimension: those with too many values to hold */
} Values;

typedef struct Lexicon
{
	Asker *asker;
	Names *names;
	Values *values;
} Lexicon;

/* lexicon.c */
extern Lexicon *lexicon_for(Asker *asker);
extern List *lexicon_matches(const Lexicon *lexicon, const Sentence *sentence, int first);
extern bool lexicon_is_noun(const Lexicon *lexicon, const char *lemma);

extern PhraseBook phrase_book_make(void);
extern void phrase_book_add(PhraseBook *book, const Token *tokens, int count, const Sense *sense);
extern void phrase_book_add_word(PhraseBook *book, const char *word);

/* lexicon_names.c; valid as long as the layer is */
extern Names *lexicon_names(Layer *layer);
extern Sentence *lexicon_phrase(const char *text); /* stemmed, without the slight words */

extern List *lexicon_texts(const Naming *naming); /* its name, label and synonyms */
extern int lexicon_head_end(const Sentence *description);

/* lexicon_values.c */
extern void lexicon_attach_values(Lexicon *lexicon);
extern Match *lexicon_match_part(const Lexicon *lexicon, const Sentence *sentence, int first);

/* lexicon_paraphrases.c */
extern void lexicon_apply_paraphrases(const Lexicon *lexicon, Sentence *sentence);

/* lexicon_typos.c: the one word that an unknown one is clearly nearest to, or NULL */
extern const char *lexicon_correct(const Lexicon *lexicon, const Token *token);

#endif
