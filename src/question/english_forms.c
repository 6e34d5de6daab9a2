/*
 * english_forms.c
 *		Spellings, inflections and small classes of words.
 *
 * In a table of the form "a=b,c", the words b and c stand for a.
 */
#include "postgres.h"

#include "question/english.h"

const char english_spellings[] =
	"average=avg,avrg including=incl excluding=excl year=yr years=yrs quarter=qtr "
	"quarters=qtrs month=mth months=mths,mos week=wk weeks=wks hour=hr hours=hrs minutes=mins "
	"seconds=secs percent=%,pct and=& versus=vs number=#,num,nr quantity=qty amount=amt "
	"international=intl national=natl cancelled=canceled cancelling=canceling "
	"cancellation=cancelation cancellations=cancelations please=pls,plz thanks=thx "
	"previous=prev maximum=max department=dept license=licence licenses=licences center=centre "
	"centers=centres color=colour colors=colours organization=organisation "
	"utilization=utilisation give=gimme revenue=revenues transactions=txns transaction=txn "
	"accounts=accts account=acct approximately=approx between=btwn i=im you=u your=ur "
	"appointment=appt appointments=appts customer=cust customers=custs manufacturer=mfr,mfg "
	"volume=vol manager=mgr departments=depts payment=pmt payments=pmts tickets=tix "
	"total=ttl employee=emp employees=emps";

/* Those that the regular rules get wrong. */
const char english_plurals[] =
	"person=people child=children man=men woman=women foot=feet status=statuses bus=buses "
	"bonus=bonuses campus=campuses analysis=analyses diagnosis=diagnoses index=indices "
	"shelf=shelves half=halves knife=knives movie=movies cookie=cookies calorie=calories "
	"hoodie=hoodies beanie=beanies sku=skus menu=menus kpi=kpis taxi=taxis ski=skis id=ids "
	"ad=ads cargo=cargoes series=series news=news does=does always=always perhaps=perhaps "
	"versus=versus lens=lens,lenses canvas=canvas,canvases";

const char english_past_forms[] =
	"sell=sold pay=paid buy=bought fly=flew,flown leave=left spend=spent build=built make=made "
	"send=sent lose=lost win=won take=took,taken give=gave,given hold=held lend=lent "
	"write=wrote,written drive=drove,driven ride=rode,ridden see=saw,seen grow=grew,grown "
	"fall=fell,fallen bring=brought begin=began,begun withdraw=withdrew,withdrawn keep=kept "
	"meet=met run=ran teach=taught steal=stole,stolen break=broke,broken";

/* Words of one meaning that the stemmer keeps apart. */
const char english_kin[] =
	"sell=sale,seller depart=departure,leave,leaving,fly,flying arrive=land,landed,landing "
	"buy=buyer,purchaser,purchase,purchased,purchasing average=mean tax=vat "
	"with=including,inclusive without=excluding,ex,exclusive distinct=unique,different "
	"customer=client,shopper,person divert=diversion admit=admission subscribe=subscription "
	"deliver=delivery ship=shipment pay=payment lose=loss fail=failure close=closure "
	"resolve=resolution,solve,solved convert=conversion acquire=acquisition register=registration "
	"apply=application produce=production consume=consumption use=usage punctuality=punctual "
	"rain=rainfall mile=mileage ton=tonnage attend=attendance occupy=occupancy deny=denial withdraw=withdrawal";

/* After a name with the first word, the others say nothing new: "new customers won". */
const char english_echoes[] =
	"new=win,won,attract,attracted,land,landed,onboard,onboarded,sign,signed,welcome,welcomed "
	"open=new,raise,raised,create,created,file,filed,submit,submitted "
	"create=new,raise,raised,open,opened "
	"sell=shift duration=last,lasted length=last,lasted revenue=spend,spent receive=arrive,arrived rain=fall,fell,fallen precipitation=fall,fell,fallen "
	"cost=spend,spent,pay,paid time=spend,spent,long hour=spend,spent,logged,worked "
	"mile=travel,travelled,traveled,cover,covered distance=travel,travelled,traveled,cover,covered";

const Paraphrase english_paraphrases[] = {
	{"how long", "time duration length"},
	{"how far", "distance miles"},
	{"how fast|how quickly", "speed"},
	{"how late|how many minutes late", "delay"},
	{"how hot|how warm|how cold", "temperature"},
	{"how full", "occupancy utilization"},
	{"took off|take off|taken off", "departed"},
	{"takeoffs|take offs", "departures"},
	{"called off|call off|scrapped", "cancelled"},
	{"shifted", "sold"},
	{"paid back|pay back|gave back|give back|given back", "refunded"},
	{0}};

const char english_months[] =
	"1=january,jan 2=february,feb 3=march,mar 4=april,apr 5=may 6=june,jun 7=july,jul "
	"8=august,aug 9=september,sep,sept 10=october,oct 11=november,nov 12=december,dec";

const char english_weekdays[] =
	"1=monday,mon 2=tuesday,tue,tues 3=wednesday,wed 4=thursday,thu,thur,thurs 5=friday,fri "
	"6=saturday,sat 7=sunday,sun";

const char english_cardinals[] =
	"1=one 2=two 3=three 4=four 5=five 6=six 7=seven 8=eight 9=nine 10=ten 11=eleven "
	"12=twelve,dozen 13=thirteen 14=fourteen 15=fifteen 16=sixteen 17=seventeen 18=eighteen "
	"19=nineteen 20=twenty 30=thirty 40=forty 50=fifty 60=sixty 70=seventy 80=eighty 90=ninety";

const char english_ordinals[] =
	"1=first 2=second 3=third 4=fourth 5=fifth 6=sixth 7=seventh 8=eighth 9=ninth 10=tenth "
	"11=eleventh 12=twelfth 13=thirteenth 14=fourteenth 15=fifteenth 20=twentieth 30=thirtieth";

const char english_multipliers[] =
	"100=hundred 1000=k,thousand,grand 1000000=m,mm,mn,million 1000000000=bn,billion";

const char *const english_classes[WORD_CLASS_COUNT] = {
	[WORDS_CLITIC] = "s d m re ve ll",
	[WORDS_AUXILIARY] = "did do does will",
	[WORDS_BEFORE_NOUN] = "the a an our by per each of in on for and",
	[WORDS_SLIGHT] =
		"a an the of who that which was were is are been be has have had their its we our",
	[WORDS_LINK] =
		"on for against from in at by to per with without including excluding before after who "
		"that which up",
	[WORDS_CONTRAST] =
		"after before with without not never no non excluding including except but divided "
		"less minus plus per over times than unless if within",
	[WORDS_COUNTING] = "count number volume",
	[WORDS_COUNTED] = "unit item quantity",
	[WORDS_MEASURING] = "amount value total",
	[WORDS_RATE] = "rate percent percentage share fraction proportion ratio",
	[WORDS_AVERAGING] = "average mean total",
	[WORDS_LABELLING] = "name code id label title description",
	[WORDS_NAME_SUFFIX] =
		"inc co corp corporation company ltd llc plc gmbh ag sa group international the",
	[WORDS_KIND] = "status state name type kind direction outcome result action event",
	[WORDS_TITLE] = "dr doctor mr mrs ms miss prof professor",
	[WORDS_MONEY] = "amount value revenue sale cost price spend fee charge income profit expense",
	[WORDS_UNIT] =
		"second minute hour day week month year mile km kilometer kilometre meter metre inch "
		"foot kg kilogram gram ton tonne lb pound liter litre gallon kwh mwh byte mb gb tb mph",
	[WORDS_DEGREES] = "fahrenheit celsius centigrade f c",
	[WORDS_GENERIC] =
		"member person item good product gear equipment jet segment tier category type class "
		"brand range market region area side fleet sector route lane leg line bound problem issue charge night book "
		"portfolio introduced sourced driven related branded",
	[WORDS_ACTOR] = "person customer client guest shopper patient",
	[WORDS_STRETCH] =
		"period timeframe window span range stretch spring summer autumn winter season",
	[WORDS_NO_VALUE] = "none unknown unspecified missing null na unassigned",
	[WORDS_SOURCE] =
		"origin source from departure departed pickup start starting old previous sender "
		"outbound",
	[WORDS_TARGET] =
		"destination dest to arrival arrived dropoff end ending new target recipient inbound",
	[WORDS_PLAN] = "budget budgeted target goal quota planned scheduled",
	[WORDS_PASSING] = "place ship dispatch submit send book schedul confirm start",
	[WORDS_STATE] = "open complete live clear free",
	[WORDS_GOOD] =
		"revenue sale sold profit margin income order booking conversion retention "
		"satisfaction rating score punctuality growth signup subscriber customer user mrr arr "
		"billing yield uptime completion occupancy utilization upgrade performance speed",
	[WORDS_BAD] =
		"delay delayed late lateness cancelled cancellation refund refunded return returned "
		"churn churned cost expense error failure failed complaint wait waiting response "
		"resolution handling loss lost defect overdue downtime incident backlog fraud "
		"chargeback bounce damage damaged default readmission mortality decline declined denial denied "
		"arrears escalation escalated absence attrition rejection rejected scrap waste abort",
	[WORDS_TIME] =
		"january february march april may june july august september october november december "
		"monday tuesday wednesday thursday friday saturday sunday today yesterday tomorrow "
		"last previous prior preceding past trailing next coming since until before after "
		"first second third fourth half fiscal financial calendar earlier ago beginning "
		"starting ending onwards complete full christmas halloween thanksgiving valentine "
		"boxing",
	[WORDS_FOREIGN] =
		"der das und wie viel viele ist im wir hatten welche welcher letzten le les des du "
		"quel quelle quels est combien pour nous avons en el los las cual cuales cuantos "
		"cuantas cuanto fue del por que quanto quanti qual foi della il di het een hoeveel wat",
	[WORDS_PLACE] = english_place_names,
	[WORDS_ORDINARY] = english_ordinary_words};
