/*
 * english_keywords.c
 *		The phrases that give a question its structure, and the closed list of those that
 *		mean nothing.
 *
 * Phrases are written as the tokenizer leaves them: lower case, no punctuation, abbreviations
 * spelt out. The longest match wins, and the layer's own names outrank all of them. Add a word to
 * the meaningless ones only if no question could change its meaning by having it.
 */
#include "postgres.h"

#include "common/calendar.h"
#include "question/english.h"

const Keyword english_keywords[] = {
	/* Politeness, and the ways of saying "tell me". */
	{ROLE_FILLER, SHADE_NONE, 0, NULL,
	 "please|kindly|thanks|thank you|thanks a lot|many thanks|thanks in advance|thanks so much|"
	 "thank you very much|cheers|hi|hello|hey|hi there|hey there|hi team|hey team|good morning|"
	 "good afternoon|so|sorry|quickly|quick one|quick question|one more|one more thing|asap|"
	 "urgently|exactly|exact|actually|actual|really|roughly|approximately|again|still|then|i|"
	 "me|we|us|you|it|they|them|there|here|this|ones|someone|anyone|can|could|would|should|"
	 "may i|will you|shall|would you mind|do you mind|if you can|if you could|if possible|"
	 "when you can|when you get a chance|when you have a moment|when you have a minute|"
	 "is it possible to|like|like to|love to|want|want to|wanted|wanted to|need|need to|needed|"
	 "needs|wants|know|wonder|wondering|curious|curious about|interested in|looking for|"
	 "look at|look up|look like|looking like|looking at|take a look at|trying to|tell|"
	 "tell me about|show|showing|shown|give|given|send|send over|pull|pull up|pulling|fetch|"
	 "find|find out|figure out|work out|check|confirm|remind|provide|display|put|let|lets|see|"
	 "help me|calculate|compute|report|report on|share with me|you share|please share|plot|"
	 "chart|graph|view|summary|summarise|summarize|overview|grab|bring up|how|how big|how high|"
	 "how large|out|if|whether|as|about|on record|on file|in the data|in our data|data|"
	 "in the system|stand|stand at|stood at|come to|came to|add up to|amount to|amounted to|"
	 "end up|ended up|inclusive|corresponding|respective|at all|as a whole|though|based|"
	 "located|living|lives|whole|entire|any|use|do you know|any idea|any chance|thing|guys|"
	 "folks|btw|fyi|yo|morning all|dear|appreciate it|much appreciated|would be great|"
	 "that would be great|would be helpful|sanity check|double check|out of curiosity|"
	 "for reference|in the end|end up with|in question|good evening|hiya|howdy|hi all|hey all|"
	 "look|looks|looked|looking|i after|i am after|we after|we are after|is fine|are fine|"
	 "would be fine|will do|would do|is enough|is all i need|sorry to bother you|"
	 "sorry to bother|checking|just checking|ask|asked|asking|is asking|has asked|to know|"
	 "would like|quick check|quick ask|where are we|where do we stand|where did we land|"
	 "where did we end up|where did we finish|get me|run me|walk me through|talk me through|"
	 "i think|i guess|maybe|perhaps|possibly|basically|simply|for the record|if you would|"
	 "when you get a sec|when you have a sec|no rush|ta|thank|appreciated|alright|um|hmm|oh|"
	 "by the way|dig up|dig out|visualise|visualize|lookup|retrieve|ballpark|precisely|precise|"
	 "something|anything|going|require|hope|hoping|hoped|was hoping|"
	 "if that not too much trouble|if it not too much trouble|if not too much trouble|"
	 "is there any way to|is there a way to|any way to|ooh|ah|aha|very|later on|subsequently|"
	 "eventually|already|please state|come out|came out|i e|sorry if this is obvious|"
	 "silly question|dumb question|new here|help me understand|understand|keen to|able to|"
	 "be able to|mind|advise|let me know|got a sec|spit out|run the numbers on|matrix|pivot|"
	 "comparative|comparatives|for context|may we|is that good|is that right|is that ok|"
	 "i need it|i need this|need it|need this|recorded|logged|quick q"},
	{ROLE_FILLER, SHADE_PREFIX, 0, NULL,
	 "morning|afternoon|evening|well|urgent|quick|great|cool|ok|okay|live|used|goods|level|"
	 "help|question|table|grid|later"},
	{ROLE_ARTICLE, SHADE_NONE, 0, NULL, "a|an|the|our|my|your|their|its|those|these|own"},

	/* Verbs too light to say which metric is meant. */
	{ROLE_VERB, SHADE_NONE, 0, NULL,
	 "is|are|am|was|were|be|been|being|do|does|did|done|has|have|had|having|get|gets|got|"
	 "gotten|getting|make|makes|made|making|come|comes|came|coming|take|took|taken|saw|seen|go|"
	 "goes|went|went out|go out|run|ran|achieve|achieved|produce|produced|handle|handled|"
	 "process|processed|account for|accounts for|accounted for|make up|makes up|made up|"
	 "represent|represents|represented|contribute|contributes|contributed|drove|drive|happen|"
	 "happened|occur|occurred|experience|experienced|hit|reach|reached|post|posted|record|log|"
	 "manage|managed|marked|marked as|flagged|flagged as|classed as|classified as|dated|"
	 "operate|operated|operating|serve|served|belong to|belonging to|carry|carries|carried|"
	 "keep|keeps|kept|stay|stayed|remain|remained|maintain|maintained|cost us|clock|clocked|"
	 "notch|notched|turn out|turned out|fare|fared|work out at|work out to|worked out at|"
	 "worked out to|sit at|sitting at|sat at|run at|running at|ran at|take place|took place|"
	 "incur|incurred|attain|attained|suffer|suffered|accounting for|making up|seeing|taking|"
	 "drives|sit|sits|sitting|hold|holds|holding|had to|have had to|have to|gave|gives|gave us|"
	 "giving|running|sent us|sends us"},
	{ROLE_VERB, SHADE_ADDS, 0, NULL,
	 "generate|generates|generated|generating|come in|came in|bring|brings|brought|bring in|"
	 "brings in|brought in|bringing in|gain|gained|acquire|acquired|earn|earned|take in|"
	 "took in|pulled in|pull in|receive|received|rack up|racked up|picked up|pick up|drew|"
	 "draw in|drew in|earns"},

	/* Their words mean nothing apart, and together something that no rule knows. */
	{ROLE_UNKNOWN, SHADE_NONE, 0, NULL,
	 "in use|is used|are used|were used|being used|should we have|should have|should be|"
	 "could have|could we have had|would have|can we handle|can we take|can we make|get done|"
	 "got done|made it to|make it to|is available|are available|were available|most likely|"
	 "least likely|more likely|less likely|do we need|did we need|were we looking for|on top|"
	 "at the top"},
	{ROLE_PREPOSITION, SHADE_NONE, 0, NULL,
	 "in|on|at|for|during|via|through|thru|within|throughout|among|amongst|inside|using|due to|"
	 "because|because of|caused by|attributed to|attributable to|in relation to|"
	 "over the course of|in the course of|owing to|in terms of|based on|measured by|"
	 "according to|regarding|=|equals|equal to|named|called|in the case of|when it comes to|"
	 "covering|down to|thanks to|as a result of|on account of"},
	{ROLE_OF, SHADE_NONE, 0, NULL, "of"},
	{ROLE_WITH, SHADE_NONE, 0, NULL, "with|w"},
	{ROLE_RELATIVE, SHADE_NONE, 0, NULL, "that|whose|in which|on which|for which"},
	{ROLE_RELATIVE, SHADE_OPEN, 0, NULL, "who|where|when"},
	{ROLE_WHICH, SHADE_NONE, 0, NULL, "which|what|whats|which of|which one|which ones|name the"},
	{ROLE_ALL, SHADE_NONE, 0, NULL,
	 "all|all of|all the|all of the|everyone|everybody|everything|the whole of|whole of|"
	 "the entirety of"},
	{ROLE_ONLY, SHADE_NONE, 0, NULL,
	 "only|just|solely|exclusively|alone|limited to|restricted to|limit to|restrict to|"
	 "filtered to|filter to|filter on|filtered on|filtered by|filter by|specifically"},
	{ROLE_LIST, SHADE_NONE, 0, NULL,
	 "list|list of|names of|values|possible|available|exist|enumerate"},
	{ROLE_VAGUE, SHADE_NONE, 0, NULL,
	 "numbers|figure|figures|stats|statistics|metric|metrics|kpi|kpis|result|results|"
	 "performance|perform|performed|performing|doing|totals|details"},
	{ROLE_FOLLOW_UP, SHADE_NONE, 0, NULL,
	 "same|same thing|same again|the same|same question|what about|how about|instead|rather|"
	 "make it|make that|switch to|now for|now by|now just|now only|now show"},
	{ROLE_FOLLOW_UP, SHADE_ADDS, 0, NULL,
	 "also|too|as well|add|further|split that|split it|break that down|break it down|"
	 "drill down"},
	{ROLE_AND, SHADE_NONE, 0, NULL,
	 "and|as well as|along with|together with|alongside|and also|with their|with its"},
	{ROLE_COMBINED, SHADE_NONE, 0, NULL,
	 "combined|together|altogether|in total|in all|in aggregate|all together|added together|"
	 "added up|taken together|put together|summed|overall|as one number|as a single number|"
	 "one number|single number|one figure|single figure|grand total|between them|one total|"
	 "single total|all told|one overall number|one overall figure|one overall total|"
	 "one combined number|one combined figure|one combined total|one combined amount|"
	 "single overall number|single overall figure|single combined number|"
	 "single combined figure|single combined total|one amount|single amount|as one|"
	 "collectively|jointly|lumped together|rolled up|pooled|one rate|single rate|"
	 "one overall rate|one combined rate|one average|single average|one value|single value"},
	{ROLE_DIRECTION, SHADE_FROM, 0, NULL,
	 "from|out of|ex|departing|departing from|leaving|leaving from|originating|originating in|"
	 "originating at|originating from|coming from|flying from|flying out of|away from|"
	 "leaving out of|leave out of|departing out of"},
	{ROLE_DIRECTION, SHADE_TO, 0, NULL,
	 "to|into|->|onto|towards|bound for|going to|heading to|headed to|headed for|heading for|"
	 "destined for|flying to|flying into|arriving|arriving at|arriving in|arriving into|"
	 "landing at|landing in|on their way to|on the way to|en route to"},

	/* Grouping. */
	{ROLE_OR, SHADE_NONE, 0, NULL, "or|either|nor|and or"},
	{ROLE_BY, SHADE_NONE, 0, NULL,
	 "by|grouped by|group by|split by|split out by|split up by|split across|split between|"
	 "broken down by|broken out by|broken up by|break down by|breakdown by|breakdown per|"
	 "broken down per|split per|segmented by|sliced by|cut by|bucketed by|vary by|differ by|"
	 "analysed by|analyzed by|categorised by|categorized by|broken into|split into|"
	 "divided among|divide up among|divide among|divide between|summarised by|summarized by|"
	 "aggregated by|tabulated by"},
	{ROLE_PER, SHADE_NONE, 0, NULL, "per|one row per|a row per|one line per"},
	{ROLE_EACH, SHADE_NONE, 0, NULL,
	 "each|every|each of|each one|apiece|for each|in each|on each|one row for each|"
	 "a row for each|by each|for every|within each|per each|at each|by every"},
	{ROLE_ACROSS, SHADE_NONE, 0, NULL, "across"},
	{ROLE_SPLIT, SHADE_NONE, 0, NULL,
	 "split|breakdown|break down|break out|breakout|broken down|broken out|break|down|"
	 "distribution|distributed|spread|wise|group|grouped|pair|pairs|combination|"
	 "combinations|combo|combos"},
	{ROLE_SEPARATELY, SHADE_NONE, 0, NULL,
	 "separately|individually|side by side|next to each other|both|compare|comparing|"
	 "comparison|comparison of|as separate rows|one row each|a row each|one line each|"
	 "one number each|one figure each|in separate rows|on separate rows|shown separately|"
	 "listed separately|respectively|each on its own line|each on its own row|on its own line|"
	 "on separate lines|as separate lines|as separate figures|as separate numbers|one by one|"
	 "a line each|a figure each|a number each"},
	{ROLE_VERSUS, SHADE_NONE, 0, NULL,
	 "versus|against|compared with|compared to|compared against|compare with|compare to|"
	 "compare against|compares with|compares to|relative to|in comparison with|"
	 "in comparison to|than|stack up against|next to|beside|side by side with|measured against|"
	 "set against|as opposed to"},

	/* Filters. */
	{ROLE_NOT, SHADE_NONE, 0, NULL,
	 "not|no|never|neither|except|except for|excepting|excluding|exclude|without|w o|"
	 "other than|apart from|aside from|besides|outside|outside of|but not|but|all but|"
	 "everything but|anything but|everyone but|everywhere but|everything except|"
	 "everywhere except|everyone except|anywhere but|anywhere except|anything other than|"
	 "anywhere other than|leaving out|leave out|leaving aside|ignoring|ignore|omitting|omit|"
	 "not counting|not including|not include|not count|exclusive of|with the exception of|"
	 "take out|taking out|strip out|stripping out|remove|removing|filter out|filtering out|<>|"
	 "bar|barring|all bar|save for|skip|skipping"},
	{ROLE_NOT, SHADE_PREFIX, 0, NULL, "non"},
	{ROLE_NOT, SHADE_POSTFIX, 0, NULL,
	 "excluded|left out|omitted|removed|ignored|not included|not counted|taken out|"
	 "stripped out|filtered out|aside|excepted|skipped"},
	{ROLE_INCLUDING, SHADE_NONE, 0, NULL, "including|inclusive of|counting|even"},
	{ROLE_INCLUDING, SHADE_POSTFIX, 0, NULL, "included|counted"},
	{ROLE_INCLUDING, SHADE_CONTAINS, 0, NULL,
	 "include|includes|contain|contains|contained|containing|with a|with an|with any|had a|"
	 "had an|have a|have an|has a|has an|at least one|at least 1|one or more|featuring|"
	 "featured|involving|involved"},
	{ROLE_MISSING, SHADE_NONE, 0, NULL,
	 "missing|unknown|null|blank|empty|unspecified|unassigned|unrecorded|not known|not set|"
	 "not recorded"},

	/* Time. */
	{ROLE_GRAIN, SHADE_NONE, GRAIN_HOUR, NULL, "hour|hours"},
	{ROLE_GRAIN, SHADE_ADVERB, GRAIN_HOUR, NULL, "hourly|hour by hour"},
	{ROLE_GRAIN, SHADE_NONE, GRAIN_DAY, NULL, "day|days|date|dates|single day|calendar day"},
	{ROLE_GRAIN, SHADE_ADVERB, GRAIN_DAY, NULL,
	 "daily|day by day|day to day|night by night|nightly"},
	{ROLE_GRAIN, SHADE_NONE, GRAIN_WEEK, NULL, "week|weeks"},
	{ROLE_GRAIN, SHADE_ADVERB, GRAIN_WEEK, NULL, "weekly|week by week|week to week"},
	{ROLE_GRAIN, SHADE_NONE, GRAIN_MONTH, NULL, "month|months|single month"},
	{ROLE_GRAIN, SHADE_ADVERB, GRAIN_MONTH, NULL, "monthly|month by month|month to month"},
	{ROLE_GRAIN, SHADE_NONE, GRAIN_QUARTER, NULL, "quarter|quarters"},
	{ROLE_GRAIN, SHADE_ADVERB, GRAIN_QUARTER, NULL, "quarterly|quarter by quarter"},
	{ROLE_GRAIN, SHADE_NONE, GRAIN_YEAR, NULL, "year|years"},
	{ROLE_GRAIN, SHADE_ADVERB, GRAIN_YEAR, NULL, "yearly|annual|annually|year by year"},
	{ROLE_DATE_PART, SHADE_NONE, 0, "day_of_week",
	 "day of week|day of the week|days of the week|days of week|dow|weekday name"},
	{ROLE_DATE_PART, SHADE_NONE, 0, "extract_day",
	 "day of month|day of the month|days of the month"},
	{ROLE_DATE_PART, SHADE_NONE, 0, "extract_month", "month of year|month of the year"},
	{ROLE_WEEKDAYS, SHADE_NONE, 0xC0, NULL, "weekend|weekends|weekend days"},
	{ROLE_WEEKDAYS, SHADE_NONE, 0x3E, NULL, "weekday|weekdays"},
	{ROLE_TREND, SHADE_NONE, 0, NULL,
	 "trend|trends|trended|trending|over time|time series|timeline|evolution|history"},
	{ROLE_SHIFT, SHADE_NONE, GRAIN_YEAR, NULL, "yoy|y y|year on year|year over year"},
	{ROLE_SHIFT, SHADE_NONE, GRAIN_QUARTER, NULL,
	 "qoq|q q|quarter on quarter|quarter over quarter"},
	{ROLE_SHIFT, SHADE_NONE, GRAIN_MONTH, NULL, "mom|m m|month on month|month over month"},
	{ROLE_SHIFT, SHADE_NONE, GRAIN_WEEK, NULL, "wow|week on week|week over week"},
	{ROLE_SHIFT, SHADE_NONE, GRAIN_DAY, NULL, "dod|day on day|day over day"},
	{ROLE_SHIFT, SHADE_NONE, 0, NULL, "period over period|period on period"},
	{ROLE_CHANGE, SHADE_NONE, 0, NULL,
	 "change|changed|changes|difference|differ|increase|increased|decrease|decreased|rise|rose|"
	 "risen|fall|fell|fallen|drop|dropped|decline|declined|move|moved|movement|improve|"
	 "improved|shrink|shrank|go up|went up|go down|went down|rise or fall|increase or decrease|"
	 "grow or shrink|by how much|by how many|how much more|how much less|how many more|"
	 "how many fewer|how much higher|how much lower|absolute|absolute change|in absolute terms|"
	 "variance|spike|spiked|dip|dipped|how many more or fewer|how much more or less|"
	 "how much higher or lower|swing"},
	{ROLE_CHANGE, SHADE_OPEN, 0, NULL,
	 "more|less|fewer|higher|lower|better|worse|bigger|smaller|up or down|go up or down|"
	 "higher or lower|more or less|more or fewer|better or worse"},
	{ROLE_CHANGE, SHADE_RELATIVE, 0, NULL,
	 "growth|growth rate|grow|grew|grown|growing|percent change|percentage change|"
	 "percent growth|percentage growth|rate of change|how fast|how quickly"},
	{ROLE_EXTENT, SHADE_ALL_TIME, 0, NULL,
	 "ever|all time|of all time|for all time|over all time|alltime|lifetime|on all data|"
	 "all data|all the data|across all time|all years|across all years|since the beginning|"
	 "since the start|since launch|since inception|since we started|since records began|"
	 "in history|all history|whole history|entire history|full history|historically|any time|"
	 "since we launched|since we opened|since we began|since day one|across all periods|"
	 "over all periods|in our history|all periods|all dates|since the very beginning"},
	{ROLE_EXTENT, SHADE_SO_FAR, 0, NULL,
	 "so far|to date|thus far|until now|till now|up to now|up until now|until today|"
	 "to today|through today|up to today|to now|yet"},
	{ROLE_EXTENT, SHADE_NOW, 0, NULL,
	 "now|right now|currently|at the moment|at present|presently|as of now|as of right now"},
	{ROLE_EXTENT, SHADE_LATEST, 0, NULL, "current|latest|most recent"},
	{ROLE_EXTENT, SHADE_CLOSING, 0, NULL,
	 "closing|ending|end of|the end of|period end|end of period|end of the period|balance|"
	 "snapshot|close out|closed out|cob|close of business|eod|end of day|close of play"},
	{ROLE_EXTENT, SHADE_CLOSING, GRAIN_MONTH, NULL, "month end|end of month|end of the month"},
	{ROLE_EXTENT, SHADE_CLOSING, GRAIN_QUARTER, NULL,
	 "quarter end|end of quarter|end of the quarter"},
	{ROLE_EXTENT, SHADE_CLOSING, GRAIN_YEAR, NULL, "year end|end of year|end of the year"},
	{ROLE_CALENDAR, SHADE_NONE, 0, NULL, "calendar|calendar basis"},
	{ROLE_CALENDAR, SHADE_FISCAL, 0, NULL, "fiscal|fiscal basis|fiscal calendar"},
	{ROLE_FORECAST, SHADE_NONE, 0, NULL,
	 "will|wo|we going to|are going to|is going to|it going to|going to be|going to have|"
	 "going to get|going to make|going to sell|gonna|expect|expected|expecting|forecast|"
	 "forecasts|forecasted|forecasting|predict|predicted|prediction|predictions|projected|"
	 "projection|projections|anticipate|anticipated|likely|likely to|outlook|on track|"
	 "on pace|future|upcoming|extrapolate"},
	{ROLE_WHY, SHADE_NONE, 0, NULL,
	 "why|how come|what caused|what drove|what explains|explain|what is driving|"
	 "what is behind|cause of|root cause"},

	/* Rankings and thresholds. */
	{ROLE_EXTREME, SHADE_HIGH, 0, NULL,
	 "most|highest|largest|biggest|greatest|maximum|peak|peaked|longest|busiest|heaviest|"
	 "most common|most frequent|most popular|most often|most frequently"},
	{ROLE_EXTREME, SHADE_LOW, 0, NULL,
	 "least|lowest|smallest|fewest|minimum|shortest|quietest|lightest|least common|"
	 "least popular|least often"},
	{ROLE_EXTREME, SHADE_HIGH, 0, "temperature", "hottest|warmest"},
	{ROLE_EXTREME, SHADE_LOW, 0, "temperature", "coldest|coolest"},
	{ROLE_EXTREME, SHADE_HIGH, 0, "rain", "wettest|rainiest"},
	{ROLE_EXTREME, SHADE_LOW, 0, "rain", "driest"},
	{ROLE_EXTREME, SHADE_TOP, 0, NULL,
	 "top|number 1|number one|no 1|comes out on top|come out on top|came out on top|is on top|"
	 "was on top|is at the top|was at the top"},
	{ROLE_EXTREME, SHADE_BOTTOM, 0, NULL, "bottom"},
	{ROLE_EXTREME, SHADE_BEST, 0, NULL, "best|strongest|best performing|top performing"},
	{ROLE_EXTREME, SHADE_WORST, 0, NULL, "worst|weakest|poorest|worst performing"},
	{ROLE_EXTREME, SHADE_FAST, 0, NULL, "fastest|quickest|leading|led|fastest moving"},
	{ROLE_EXTREME, SHADE_SLOW, 0, NULL, "slowest|slowest moving"},
	{ROLE_SORT, SHADE_NONE, 0, NULL,
	 "rank|ranked|ranking|rankings|rank order|ranked by|sort|sorted|sort by|sorted by|in order|"
	 "in order of|league table|leaderboard|order the|order them|arrange|arranged|sorted on|"
	 "sort on"},
	{ROLE_SORT, SHADE_HIGH, 0, NULL,
	 "descending|desc|descending order|in descending order|decreasing order|top first|"
	 "top to bottom|highest first|highest at the top|highest on top|high first|largest first|"
	 "biggest first|most first|longest first|busiest first|highest to lowest|high to low|"
	 "largest to smallest|biggest to smallest|most to least|most to fewest|longest to shortest|"
	 "busiest to quietest|big to small"},
	{ROLE_SORT, SHADE_LOW, 0, NULL,
	 "ascending|asc|ascending order|in ascending order|increasing order|lowest first|"
	 "lowest at the top|lowest on top|low first|smallest first|least first|fewest first|"
	 "shortest first|quietest first|lowest to highest|low to high|smallest to largest|"
	 "smallest to biggest|least to most|fewest to most|shortest to longest|quietest to busiest|"
	 "small to big"},
	{ROLE_SORT, SHADE_BEST, 0, NULL, "best first|best at the top|best on top|best to worst"},
	{ROLE_SORT, SHADE_WORST, 0, NULL, "worst first|worst at the top|worst on top|worst to best"},
	{ROLE_SORT, SHADE_LATEST, 0, NULL,
	 "reverse chronological|reverse chronological order|in reverse chronological order"},
	{ROLE_SORT, SHADE_IN_ORDER, 0, NULL,
	 "chronological|chronologically|chronological order|in chronological order|"
	 "in date order|oldest first|earliest first|alphabetical|alphabetically|"
	 "alphabetical order|in alphabetical order"},
	{ROLE_COMPARATOR, SHADE_NONE, 0, "gt",
	 "more than|over|above|greater than|higher than|larger than|bigger than|longer than|"
	 "exceed|exceeds|exceeded|exceeding|in excess of|topped|surpassed|north of|>|newer than|"
	 "later than"},
	{ROLE_COMPARATOR, SHADE_NONE, 0, "gte",
	 "at least|no less than|no fewer than|not less than|a minimum of|at or above|"
	 "greater than or equal to|>="},
	{ROLE_COMPARATOR, SHADE_NONE, 0, "lt",
	 "less than|fewer than|under|below|lower than|smaller than|shorter than|beneath|"
	 "fell below|fall below|dropped below|drop below|dipped below|<|earlier than"},
	{ROLE_COMPARATOR, SHADE_NONE, 0, "lte",
	 "at most|no more than|not more than|a maximum of|up to|at or below|"
	 "less than or equal to|<="},
	{ROLE_COMPARATOR, SHADE_POSTFIX, 0, "gte",
	 "or more|or above|or higher|or greater|or over|or later|or newer|and above|and over|"
	 "and up|+"},
	{ROLE_COMPARATOR, SHADE_POSTFIX, 0, "lte",
	 "or less|or fewer|or below|or lower|or under|or earlier|and below|and under"},
	{ROLE_COMPARATOR, SHADE_NONE, 0, "between", "between"},

	/* What kind of number is wanted. */
	{ROLE_SHARE, SHADE_NONE, 0, NULL,
	 "share|shares|mix|contribution|share of total|share of the total|percent of total|"
	 "percent of the total|percentage of total|percentage of the total|"
	 "fraction of the total|proportion of the total|percent share|percentage share|"
	 "as a share|as shares"},
	{ROLE_SHARE, SHADE_RELATIVE, 0, NULL,
	 "percent|percentage|percentages|fraction|proportion|portion|in percent|as a percentage|"
	 "as a percent|as percentages|in percentage terms|as a fraction"},
	{ROLE_QUANTITY, SHADE_COUNT, 0, NULL,
	 "how many|number|number of|no of|count|counts|count of|tally|how often|how many times|"
	 "count up|tally up"},
	{ROLE_QUANTITY, SHADE_HOW_MUCH, 0, NULL, "how much"},
	{ROLE_QUANTITY, SHADE_AMOUNT, 0, NULL, "amount|amounts|amount of"},
	{ROLE_QUANTITY, SHADE_MONEY, 0, NULL, "value|value of|worth|money"},
	{ROLE_QUANTITY, SHADE_TOTAL, 0, NULL,
	 "total|sum|sum of|sum up|add up|aggregate|totalled|totaled|total up|tot up"},
	{ROLE_QUANTITY, SHADE_AVERAGE, 0, NULL, "average|mean|on average|averaged|averaging"},
	{ROLE_QUANTITY, SHADE_DISTINCT, 0, NULL, "distinct|different|unique|separate|individual"},
	{ROLE_UNIT, SHADE_MONEY, 0, "eur", "eur|euro|euros"},
	{ROLE_UNIT, SHADE_MONEY, 0, "usd", "usd|dollar|dollars|us dollars|$"},
	{ROLE_UNIT, SHADE_MONEY, 0, "gbp", "gbp|sterling|pounds sterling|pounds|pound|quid"},
	{ROLE_UNIT, SHADE_MONEY, 0, "jpy", "jpy|yen"},
	{ROLE_UNIT, SHADE_MONEY, 0, "chf", "chf|francs"},
	{ROLE_UNIT, SHADE_MONEY, 0, "inr", "inr|rupees"},

	/* Beyond the rows of any one role. */
	{ROLE_EVERYWHERE, SHADE_NONE, 0, NULL,
	 "global|globally|worldwide|company wide|companywide|whole company|entire company|"
	 "whole business|entire business|across the company|across the business|"
	 "across the board|everywhere|all up"},

	/* What the answer is wanted for: passed over in "for my slides", unknown elsewhere. */
	{ROLE_PURPOSE, SHADE_NONE, 0, NULL,
	 "deck|slide|slides|presentation|meeting|review|board|boss|manager|dashboard|newsletter|"
	 "update|memo|standup|qbr|audit|write up|writeup|records|notes|pack|spreadsheet|recap|cfo|"
	 "ceo|coo|analysis|story|article|piece|post|blog|paper|call|huddle|email|briefing|brief|"
	 "pitch|project|auditors|auditor|investors|leadership|management|exec|execs|director|vp|"
	 "editor|writing|preparing|prepping|drafting|working on|putting together|pulling together|"
	 "putting|building|updating|presenting|researching|closing the books|meeting with|catch up|"
	 "sync|offsite|one on one|all hands|reconciliation|filing|recon|workshop|interview|school|"
	 "homework|thesis|essay|committee|council|trustees|regulator"},
	{0}};
