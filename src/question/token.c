/*
 * token.c
 *		Splitting text into tokens.
 *
 * A token ends where letters turn to digits, so "FY26" is two and a code such as "B6" is matched as
 * a phrase. Text is in the server's encoding; letters that have no Latin base are kept as they are.
 */
#include "postgres.h"

#include "common/unicode_norm.h"
#include "lib/stringinfo.h"
#include "mb/pg_wchar.h"

#include "common/strings.h"
#include "question/english.h"
#include "question/token.h"

typedef enum GlyphKind
{
	GLYPH_END,
	GLYPH_LETTER,
	GLYPH_DIGIT,
	GLYPH_SYMBOL,
	GLYPH_MARK
} GlyphKind;

/* One character. */
typedef struct Glyph
{
	GlyphKind kind;
	int length; /* in bytes */
	int mark;
	bool is_upper;
	char folded[2 * MAX_MULTIBYTE_CHAR_LEN];
} Glyph;

/* Characters that Unicode's decomposition does not take to the ASCII that people type for them. */
static const struct
{
	pg_wchar code;
	const char *text;
} foldings[] = {{0xA3, "gbp"},	{0xA5, "jpy"},	{0x20AC, "eur"}, {0xC6, "AE"},	{0xE6, "ae"},
				{0xD8, "O"},	{0xF8, "o"},	{0xDF, "ss"},	 {0x110, "D"},	{0x111, "d"},
				{0x131, "i"},	{0x141, "L"},	{0x142, "l"},	 {0x152, "OE"}, {0x153, "oe"},
				{0xB4, "'"},	{0x2018, "'"},	{0x2019, "'"},	 {0x2212, "-"}, {0x2264, "<="},
				{0x2265, ">="}, {0x2260, "<>"}, {0x2192, "->"},	 {0xD7, "*"}};

static int
mark_of(char c)
{
	static const char characters[] = "?!:;.,([)]-/'`";
	static const int marks[] = {MARK_STOP,	MARK_STOP,	MARK_STOP,		 MARK_STOP,		 MARK_DOT,
								MARK_COMMA, MARK_OPEN,	MARK_OPEN,		 MARK_CLOSE,	 MARK_CLOSE,
								MARK_DASH,	MARK_SLASH, MARK_APOSTROPHE, MARK_APOSTROPHE};
	const char *found = strchr(characters, c);

	if (found != NULL)
		return marks[found - characters];
	return (unsigned char) c <= ' ' ? MARK_SPACE : MARK_OTHER;
}

static Glyph
ascii_glyph(const char *text, int bytes, int length)
{
	Glyph glyph = {.kind = GLYPH_MARK, .length = length};

	for (int i = 0; i < bytes; i++)
		glyph.folded[i] = (char) pg_ascii_tolower(text[i]);
	glyph.is_upper = glyph.folded[0] != text[0];
	if (glyph.folded[0] >= 'a' && glyph.folded[0] <= 'z')
		glyph.kind = GLYPH_LETTER;
	else if (text[0] >= '0' && text[0] <= '9')
		glyph.kind = GLYPH_DIGIT;
	else if (strchr("%$&+*<>=#^", text[0]) != NULL || bytes > 1)
		glyph.kind = GLYPH_SYMBOL;
	else
		glyph.mark = mark_of(text[0]);
	return glyph;
}

static Glyph
wide_glyph(const char *text)
{
	int length = pg_mblen(text);
	char *character = pnstrdup(text, length);
	pg_wchar codes[2] = {0};
	pg_wchar base;
	Glyph glyph = {.kind = GLYPH_LETTER, .length = length};

	if (GetDatabaseEncoding() != PG_SQL_ASCII)
		codes[0] = utf8_to_unicode((unsigned char *) pg_server_to_any(character, length, PG_UTF8));
	for (size_t i = 0; i < lengthof(foldings); i++)
	{
		if (foldings[i].code != codes[0])
			continue;
		glyph = ascii_glyph(foldings[i].text, (int) strlen(foldings[i].text), length);
		if (strlen(foldings[i].text) == 3)
			glyph.kind = GLYPH_SYMBOL;
		return glyph;
	}
	base = unicode_normalize(UNICODE_NFKD, codes)[0];
	if (base != 0 && base < 0x80)
		return ascii_glyph(&(char){(char) base}, 1, length);
	if (base >= 0x2010 && base <= 0x2015)
		return ascii_glyph("-", 1, length);

	/* Punctuation, byte-order marks, variation selectors and emoji only part words. */
	if ((base >= 0x80 && base < 0xC0) || (base >= 0x2000 && base < 0x2070) ||
		(base >= 0xFE00 && base <= 0xFEFF) || (base >= 0x1F300 && base < 0x1FB00))
		return ascii_glyph(" ", 1, length);

	/* A combining accent is a letter that adds nothing. */
	if (base < 0x300 || base > 0x36F)
		strlcpy(glyph.folded, string_lower(character), sizeof(glyph.folded));
	return glyph;
}

static Glyph
glyph_at(const char *text)
{
	if (*text == '\0')
		return (Glyph){.kind = GLYPH_END};
	if (text[0] == '!' && text[1] == '=')
		return ascii_glyph("<>", 2, 2);
	if (strncmp(text, "<=", 2) == 0 || strncmp(text, ">=", 2) == 0 || strncmp(text, "<>", 2) == 0 ||
		strncmp(text, "->", 2) == 0)
		return ascii_glyph(text, 2, 2);
	return IS_HIGHBIT_SET(*text) ? wide_glyph(text) : ascii_glyph(text, 1, 1);
}

static size_t
digit_run(const char *text)
{
	return strspn(text, "0123456789");
}

/* Digits, with thousands separators and a fraction. The dots of 1.2.2026 are none of its own. */
static int
scan_number(const char *text, bool follows_dot, StringInfo word)
{
	const char *at = text + digit_run(text);

	appendBinaryStringInfo(word, text, (int) (at - text));
	for (bool grouped = at - text <= 3; grouped && *at == ',' && digit_run(at + 1) == 3; at += 4)
		appendBinaryStringInfo(word, at + 1, 3);
	if (*at == '.' && digit_run(at + 1) > 0 && !follows_dot)
	{
		const char *end = at + 1 + digit_run(at + 1);

		if (*end != '.' || digit_run(end + 1) == 0)
		{
			appendBinaryStringInfo(word, at, (int) (end - at));
			at = end;
		}
	}
	return (int) (at - text);
}

static int
scan_letters(const char *text, StringInfo word, Token *token)
{
	int length = 0;

	for (Glyph glyph = glyph_at(text); glyph.kind == GLYPH_LETTER; glyph = glyph_at(text + length))
	{
		appendStringInfoString(word, glyph.folded);
		token->is_upper = token->is_upper && glyph.is_upper;
		length += glyph.length;
	}
	return length;
}

/* Letters, and what follows an apostrophe among them. Sets *is_negative for "n't". */
static int
scan_word(const char *text, StringInfo word, Token *token, bool *is_negative)
{
	int length = scan_letters(text, word, token);
	Glyph next = glyph_at(text + length);
	int stem_length = word->len;
	const char *ending;

	if (next.mark != MARK_APOSTROPHE || glyph_at(text + length + next.length).kind != GLYPH_LETTER)
		return length;
	length += next.length;
	length += scan_letters(text + length, word, &(Token){0});
	ending = word->data + stem_length;
	token->is_possessive = strcmp(ending, "s") == 0;
	*is_negative = strcmp(ending, "t") == 0 && stem_length > 2 && ending[-1] == 'n';
	if (*is_negative)
		word->data[stem_length - 1] = '\0';
	else if (english_is(ending, WORDS_CLITIC))
		word->data[stem_length] = '\0';
	return length;
}

static void
set_word(Token *token, const char *word)
{
	token->word = english_spelling(word);
	token->lemma = token->is_number ? token->word : english_singular(token->word);
	token->is_plural = token->lemma != token->word;
}

static void
add_token(Sentence *sentence, Token token, const char *word)
{
	if (sentence->count == MAX_TOKENS)
	{
		sentence->is_cut = true;
		return;
	}
	set_word(&token, word);
	sentence->tokens[sentence->count++] = token;
}

/* "AEs" and "walk-ins" are too short to look like plurals, but for their capitals or their dash. */
static void
mark_short_plural(Token *token, const char *text)
{
	if (token->end - token->start != 3 || text[2] != 's' ||
		!(strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == 2 ||
		  (token->marks == MARK_DASH &&
		   (strcmp(token->word, "ins") == 0 || strcmp(token->word, "ups") == 0))))
		return;
	token->lemma = pnstrdup(token->word, 2);
	token->is_plural = true;
}

/* The bytes of the "'s" in "2025's", or 0. */
static int
possessive_length(const char *text)
{
	Glyph glyph = glyph_at(text);

	return glyph.mark == MARK_APOSTROPHE && text[glyph.length] == 's' &&
				   glyph_at(text + glyph.length + 1).kind != GLYPH_LETTER
			   ? glyph.length + 1
			   : 0;
}

/* Adds the token that starts at an offset, and returns the offset after it. */
static int
scan_token(Sentence *sentence, int start, int marks, StringInfo word)
{
	const char *text = sentence->text + start;
	Glyph glyph = glyph_at(text);
	Token token = {.start = start, .end = start + glyph.length, .marks = marks};
	bool is_negative = false;

	resetStringInfo(word);
	token.is_capitalised = token.is_upper = glyph.is_upper;
	token.is_number = digit_run(text) > 0;
	if (token.is_number)
		token.end = start + scan_number(text, marks == MARK_DOT, word);
	else if (glyph.kind == GLYPH_LETTER)
		token.end = start + scan_word(text, word, &token, &is_negative);
	else
	{
		appendStringInfoString(word, glyph.folded);
		token.marks |= MARK_OTHER;
	}
	add_token(sentence, token, pstrdup(word->data));
	if (!sentence->is_cut)
		mark_short_plural(&sentence->tokens[sentence->count - 1], text);
	if (is_negative)
		add_token(sentence, (Token){.start = start, .end = token.end, .marks = MARK_SPACE}, "not");
	return token.end + (token.is_number ? possessive_length(sentence->text + token.end) : 0);
}

Sentence *
sentence_split(const char *text)
{
	Sentence *sentence = palloc0(sizeof(Sentence));
	int marks = MARK_SPACE;
	int offset = 0;
	Token tokens[MAX_TOKENS];
	StringInfoData word;

	initStringInfo(&word);
	sentence->text = text;
	sentence->tokens = tokens;
	while (text[offset] != '\0' && !sentence->is_cut)
	{
		Glyph glyph = glyph_at(text + offset);

		if (glyph.kind == GLYPH_MARK)
		{
			marks |= glyph.mark;
			offset += glyph.length;
			continue;
		}
		offset = scan_token(sentence, offset, marks, &word);
		marks = glyph.kind == GLYPH_SYMBOL ? MARK_OTHER : 0;
	}
	pfree(word.data);

	/* The lexicon keeps thousands of these, so each gets only the room that it needs. */
	sentence->tokens = palloc0(sizeof(Token) * (sentence->count + 1));
	memcpy(sentence->tokens, tokens, sizeof(Token) * sentence->count);
	return sentence;
}

/* "Four" and "4" share one. */
static const char *
stem_of(const Token *token)
{
	if (english_cardinal(token->word) > 1)
		return psprintf("%d", english_cardinal(token->word));
	return token->is_number ? token->word : english_stem(token->lemma);
}

Sentence *
sentence_stem(Sentence *sentence)
{
	int auxiliary = -1;

	for (int i = 0; i < sentence->count; i++)
	{
		Token *token = &sentence->tokens[i];
		bool may_be_bare_verb = auxiliary >= 0 && i > auxiliary + 1 && !token->is_plural &&
								!english_is(token[-1].word, WORDS_BEFORE_NOUN);

		token->stem = stem_of(token);
		token->is_verb =
			may_be_bare_verb ||
			(i > 1 && strcmp(token[-1].word, "to") == 0 && strcmp(token[-2].word, "had") == 0) ||
			english_is_verb_form(token->word);
		if (english_is(token->word, WORDS_AUXILIARY))
			auxiliary = i;
	}
	return sentence;
}

void
token_respell(Token *token, const char *word)
{
	set_word(token, word);
	token->stem = english_stem(token->lemma);
	token->is_verb = token->is_verb || english_is_verb_form(token->word);
}

char *
sentence_quote(const Sentence *sentence, int first, int end)
{
	int start = sentence->tokens[first].start;

	return pnstrdup(sentence->text + start, sentence->tokens[end - 1].end - start);
}

TokenSet
tokens_between(int first, int end)
{
	if (first >= end)
		return 0;
	return (PG_UINT64_MAX >> (MAX_TOKENS - (end - first))) << first;
}
