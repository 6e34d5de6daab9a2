/*
 * token.h
 *		Text as a row of words and numbers. Questions and the layer's phrases are split alike.
 */
#ifndef METRIC_AGENT_TOKEN_H
#define METRIC_AGENT_TOKEN_H

#include "common/compat.h"

/* So that a set of tokens fits one machine word. */
#define MAX_TOKENS 64

typedef uint64 TokenSet;

#define TOKEN_BIT(index) (UINT64CONST(1) << (index))

/* Punctuation is no token: each token notes what stands between it and the one before. */
#define MARK_SPACE 0x001
#define MARK_STOP 0x002 /* ? ! : ; */
#define MARK_DOT 0x004	/* apart from the stops, as it also ends abbreviations */
#define MARK_COMMA 0x008
#define MARK_OPEN 0x010
#define MARK_CLOSE 0x020
#define MARK_DASH 0x040
#define MARK_SLASH 0x080
#define MARK_APOSTROPHE 0x100
#define MARK_OTHER 0x200
#define MARKS_BREAK (MARK_STOP | MARK_COMMA)

typedef struct Token
{
	const char *word;  /* in lower case, without accents, an abbreviation spelt out */
	const char *lemma; /* the same in the singular */
	const char *stem;  /* shared by its inflections and close kin; see sentence_stem */
	int start;		   /* byte offsets in the text */
	int end;
	int marks; /* none if it is glued to the one before, as in "q1" */
	bool is_number;
	bool is_capitalised;
	bool is_upper;
	bool is_possessive;
	bool is_plural;
	bool is_verb; /* by its form, or by a "did" before it; set with the stem */
} Token;

typedef struct Sentence
{
	const char *text;
	Token *tokens;
	int count;
	bool is_cut; /* there were more than MAX_TOKENS */
} Sentence;

extern Sentence *sentence_split(const char *text);
extern Sentence *sentence_stem(Sentence *sentence); /* returns its argument */

/* Replaces a token's word, and all that follows from it. */
extern void token_respell(Token *token, const char *word);

/* The text from one token up to another, as it was written. */
extern char *sentence_quote(const Sentence *sentence, int first, int end);

extern TokenSet tokens_between(int first, int end);

#endif
