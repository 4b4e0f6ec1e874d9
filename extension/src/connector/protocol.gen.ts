// Code generated from protocol/*.go by "go tool task generate". DO NOT EDIT.

import type { Tagged } from "../values/tagged";

/** Ability names something that a driver may ask for. The extension asks for all, and a script need not. */
export type Ability = "choices" | "waiting" | "batches";

/** Args are a step's checked arguments. Each tool uses its own few. */
export interface Args {
  /** Params are a report's values: the :names in SQL, or a snippet's params. Numbers names those that are numbers.
   * Nulls names those that are All. */
  params?: Record<string, string>;
  numbers?: string[];
  nulls?: string[];
  text?: string;
  table?: string;
  tables?: string[];
  search?: string;
  environment?: string;
  name?: string;
  about?: string;
  sql?: string;
  key?: string[];
  time?: string;
  replaces?: string[];
  value?: string;
  ratio?: string[];
  format?: Format;
  per?: string[];
  path?: string;
  from?: number;
  to?: number;
  report?: string;
  period?: Period;
  values?: Record<string, string>;
  metrics?: string[];
  by?: string[];
  every?: Grain;
  where?: Filter[];
  compare?: Comparison;
  total?: boolean;
  dataset?: string;
  rows?: boolean;
  file?: string;
  sheet?: string;
  readings?: Record<string, Reading>;
  choices?: FileChoices;
  code?: string;
  columns?: TableColumn[];
  type?: ChartType;
  x?: string;
  y?: string[];
  series?: string;
  y2?: string[];
  y2_format?: Format;
  pivot?: Pivot;
}

/** RowsBatch is a line of a row stream, for a driver with AbilityBatches. It stands for some lines of rows.
 * The bytes of each column follow its newline, in order and with nothing between them. */
export interface RowsBatch {
  batch: Batch;
}

export const MaxBatchRows = 16000;

export const MaxBatchBytes = 17000000;

/** Batch has one entry in Columns for each of the header's. */
export interface Batch {
  rows: number;
  columns: BatchColumn[];
}

/** BatchColumn says how one column of one batch is written. The next batch may write it another way. */
export interface BatchColumn {
  packing: Packing;
  bytes: number;
  /** Places is for PackingScaled, and at most 9. */
  places?: number;
}

/** Packing is a way to write a column's cells. Numbers are little-endian. */
export type Packing = "scaled" | "float" | "time" | "dictionary" | "json";

export const MaxBehindGroups = 500;

/** Behind is the body of POST /v1/investigations/{id}/steps/{step}/behind, where the step is a measure. It answers with
 * an Investigation: a run that waits for Resume, with a query for each approved table and period behind the figure.
 * No agent reads that run. */
export interface Behind {
  /** Columns are the measure's columns that the figure is made of. */
  columns: string[];
  /** Groups are its rows, each as the cells that tell it apart. With none, the figure is of every row. */
  groups?: Record<string, Tagged>[];
}

export const RememberCommand = "/remember";

export const DraftCommand = "/draft";

/** MaxDefinitionLength bounds a word, and what a table or metric is about, in characters. */
export const MaxDefinitionLength = 500;

/** MaxDefinitions bounds a user's private words, and also the shared ones. */
export const MaxDefinitions = 50;

/** MaxApprovedTables and MaxMetrics bound those that are approved, and MaxDrafts those of one user that are not yet. */
export const MaxApprovedTables = 500;

export const MaxMetrics = 2000;

export const MaxDrafts = 200;

/** MaxTableSQLBytes bounds an approved table's SQL, and MaxMetricSQLBytes a metric's value. */
export const MaxTableSQLBytes = 16000;

export const MaxMetricSQLBytes = 2000;

/** MaxDefinitionNameLength leaves room for _previous within a column's name on every engine. */
export const MaxDefinitionNameLength = 50;

/** Definition says what one of the team's words, tables or metrics means. It goes to the model as it was typed.
 * With neither Table nor Metric, it is a word. */
export interface Definition {
  id: string;
  environment: string;
  /** Owner is empty for an approved table or metric, which is the team's. */
  owner: string;
  /** Text is a word's meaning, or what a table or metric is about. */
  text: string;
  /** Shared ones go with the questions of everyone who may use the environment. A shared table or metric is an approved one. */
  shared: boolean;
  /** Proposed ones wait for a curator. Until then a table or metric is a draft, which no query can use. */
  proposed?: boolean;
  created_at: string;
  /** Name is what SQL and measure call a table or metric. */
  name?: string;
  /** Version counts its approvals. */
  version?: number;
  table?: ApprovedTable;
  metric?: Metric;
  /** ByModel is set on a draft that the agent wrote. */
  by_model?: boolean;
  /** Clash tells the owner of a private word that the team defines it too, and that the team's holds. */
  clash?: string;
}

/** ApprovedTable is a SELECT that any SQL may name as a table. */
export interface ApprovedTable {
  sql: string;
  /** Key are the columns that tell its rows apart. Approval proves that they do. */
  key?: string[];
  /** Time is the column by which a row falls in a period. */
  time?: string;
  /** Replaces are the real tables that it is to be read in place of. */
  replaces?: string[];
  /** Engine is the kind of database that approval ran it on, and Header what it found its columns to be. */
  engine?: string;
  header?: RowsHeader;
}

/** Metric is a number that aggregates one approved table, or the ratio of two such. */
export interface Metric {
  table?: string;
  /** Value is SQL, such as sum(total). */
  value?: string;
  /** Ratio names a numerator and a denominator, in place of Table and Value. */
  ratio?: string[];
  format?: Format;
  /** Per are the columns that it is always grouped by, and never summed across. */
  per?: string[];
  /** OverNoRows is what approval found its value to be then, such as 0 for a count. Absent, it is null. */
  over_no_rows?: string;
}

/** DefinitionUse names a table or metric as a step used it. */
export interface DefinitionUse {
  name: string;
  version: number;
  /** Digest changes with whatever bears on a figure. */
  digest: string;
}

/** Definitions answers GET /v1/definitions?environment=. It has those that are shared and
 * the user's own, and for a curator all that are proposed. */
export interface Definitions {
  /** Notes are the administrator's. */
  notes?: string;
  definitions: Definition[];
  /** Curator says that this pairing may approve or share a definition, and remove a shared one. */
  curator: boolean;
}

/** DefinitionDraft is the body of POST /v1/definitions, which proposes a table or metric and answers with the Definition. One with
 * the ID of a draft replaces that draft. It is also the body of POST /v1/definitions/trials, which stores nothing. */
export interface DefinitionDraft {
  id?: string;
  environment: string;
  name: string;
  text: string;
  table?: ApprovedTable;
  metric?: Metric;
  /** Key is the tenant that a trial runs on, in a catalog. */
  key?: string;
}

/** DefinitionTrial is what came of running a table or metric. It is for the user's eyes, and is never stored. */
export interface DefinitionTrial {
  /** Header and Sample are a table's first rows, or a metric's figure for each of its Per. */
  header: RowsHeader;
  sample: Tagged[][];
  conventions: StepConventions;
  /** Rows counts a table's. */
  rows: number;
  replaced?: ReplacedTable[];
}

/** ReplacedTable compares a real table with the approved one that replaces it. */
export interface ReplacedTable {
  name: string;
  rows: number;
  /** LeftOut is how many fewer the approved table has. */
  left_out: number;
}

/** DefinitionApproval is the body of POST /v1/definitions/{id}/approval, which runs a draft, puts it in the place of
 * any approved one of its name, and answers with the DefinitionTrial. */
export interface DefinitionApproval {
  /** Key is the tenant that it is run on, in a catalog. */
  key?: string;
  /** Draft is the draft as the curator read it. If it has been changed since, the approval is a conflict. */
  draft: DefinitionDraft;
}

/** DefinitionChange is the body of PATCH /v1/definitions/{id}. DELETE removes one. */
export interface DefinitionChange {
  /** Shared is for a curator. An approved table or metric that is no longer shared is a draft again. */
  shared?: boolean;
  /** Proposed offers one's own word to the curators, or takes that back. */
  proposed?: boolean;
}

/** MaxCommentLength is in characters. */
export const MaxCommentLength = 1000;

/** MaxWaitingFeedback bounds what one user has before an environment's curators. */
export const MaxWaitingFeedback = 100;

/** Feedback is what the owner of an investigation says of one answer. It never goes to the model.
 * POST /v1/investigations/{id}/feedback replaces any that the answer has, and GET lists them. */
export interface Feedback {
  /** Seq is the answer's entry. */
  seq: number;
  right: boolean;
  comment?: string;
  /** Shared lets a curator open the investigation. */
  shared?: boolean;
}

/** FeedbackItem waits for a curator: an answer that is wrong, or that has a comment. */
export interface FeedbackItem {
  feedback: Feedback;
  investigation: string;
  user: string;
  at: string;
  /** Sources are the investigation's. The first is the one whose curators get it. */
  sources: Source[];
  /** Asked has the question and the answer's last SQL, only if the investigation is shared. */
  asked?: TestQuestion;
}

/** Curation answers GET /v1/curation?environment=, for a curator. It leaves out the tenants that their pairing does not allow. */
export interface Curation {
  feedback: FeedbackItem[];
  tests: TestQuestion[];
  exemptions: Exemption[];
}

/** Format says how a value is shown, in a reference, a table or a chart. It never changes the value. */
export type Format = string;

/** Conventions are what formats need to know of an environment. */
export interface Conventions {
  /** Timezone is an IANA name. */
  timezone?: string;
  /** Currency is the ISO 4217 code that a bare `money` stands for, if the environment has one. */
  currency?: string;
  /** Locale says how numbers and dates are written, as in de-DE. It is absent for en-US. */
  locale?: string;
  calendar?: Calendar;
}

/** StepConventions say how a step's figures read. They follow from what the step could read, and never change. */
export interface StepConventions {
  /** Timezone is the zone in which its instants are shown. */
  timezone: string;
  /** Currency is absent if the step could read amounts in several. */
  currency?: string;
  /** Locale is that of the first environment, so that one answer writes all its numbers in one way. */
  locale?: string;
  /** WeekStart is as in a Calendar. WeekInDoubt says that it could read environments whose weeks differ. */
  week_start?: string;
  week_in_doubt?: boolean;
  /** A time with no zone ends in Z as an instant does, and is shown as it is written.
   * WallClocks names the columns that hold those, and AllWallClocks says that the step could read no instant. */
  wall_clocks?: string[];
  all_wall_clocks?: boolean;
  /** ZoneInDoubt says that it could read times of both kinds, or of several zones. A time then names its zone. */
  zone_in_doubt?: boolean;
}

/** CheckStatus is how a health check ended. */
export type CheckStatus = "ok" | "warn" | "fail" | "skip";

/** Check is one line of a health report. */
export interface Check {
  /** Code is stable, such as "database.login". */
  code: string;
  /** Target is what was checked, such as an environment's name. */
  target?: string;
  status: CheckStatus;
  detail: string;
  remedy?: string;
  duration_ms: number;
}

/** Health answers GET /v1/health and `reckon health --json`. */
export interface Health {
  healthy: boolean;
  version: string;
  checks: Check[];
}

/** NewInvestigation is the body of POST /v1/investigations, which answers with an Investigation. */
export interface NewInvestigation {
  /** Environment may be empty when the pairing allows only one. */
  environment?: string;
  key?: string;
  /** Environments are others to use beside it. */
  environments?: Source[];
  /** Title defaults to the start of the first message. */
  title?: string;
  /** Privacy and Columns are what the user was shown, or chose. The investigation
   * gets the stricter of them and the configuration. */
  privacy?: Privacy;
  columns?: Columns;
}

/** Rename is the body of PATCH /v1/investigations/{id}. */
export interface Rename {
  title: string;
}

/** Status says whether a turn is under way. */
export type Status = "idle" | "working" | "paused";

/** Investigation is one conversation about one database, or a few. Its Privacy is the strictest of theirs. */
export interface Investigation {
  id: string;
  title: string;
  environment: string;
  key?: string;
  privacy: Privacy;
  status: Status;
  created_at: string;
  updated_at: string;
  /** Columns are fixed when it begins, as Privacy is. */
  columns?: Columns;
  /** Conventions are the environment's, as of the latest turn. */
  conventions?: Conventions;
  /** Tenants are set if Key is EveryTenant. */
  tenants?: Tenants;
  /** Environments are those that it uses beside Environment. */
  environments?: Source[];
  /** Client is set when an outside agent began it, to the name that the agent gives itself. */
  client?: string;
  /** SharedWith counts the colleagues who may read it. Shared is set when the user is one of them. */
  shared_with?: number;
  shared?: Shared;
  /** RowsFetched counts the rows of every successful query. */
  rows_fetched: number;
  /** SentBytes is the size of the receipts that have gone to the model, and SentSteps is the
   * number of the last of those steps. Later receipts go with the next request, if there is one. */
  sent_bytes: number;
  sent_steps: number;
  /** Sent sums all that has gone. It may be missing until something has. */
  sent?: SentTotals;
  /** SchemaBytes is the size of the SentSchema, once that has gone. */
  schema_bytes?: number;
  /** ReleasedBytes counts the receipts that derive from data. Past Budget the turn pauses. */
  released_bytes: number;
  budget: number;
}

/** SentSchema answers GET /v1/investigations/{id}/schema. */
export interface SentSchema {
  /** Text is exactly what the agent was told of the database with the latest question. */
  text: string;
}

/** History answers GET /v1/investigations?search=&after=, newest first.
 * With shared=true it lists those that colleagues have shared with the user. */
export interface History {
  investigations: Investigation[];
  /** Next is the `after` of the following page, if there is one. */
  next?: string;
}

/** Thread answers GET /v1/investigations/{id} with all that is stored of it. */
export interface Thread {
  investigation: Investigation;
  entries: Entry[];
  steps: Step[];
}

/** EntryKind says who wrote an entry, and why. */
export type EntryKind = "question" | "typed" | "outside" | "reply" | "correction" | "notice" | "definition" | "failure" | "stopped";

/** Entry is one item of the append-only transcript. */
export interface Entry {
  seq: number;
  kind: EntryKind;
  text: string;
  at: string;
  usage?: Usage;
  code?: ProblemCode;
  /** PeriodStep is the ID of the step whose period an answer is about, if it is about one. */
  period_step?: string;
  /** OwnNumbers are those that an answer spells out, and that came from no step, message or definition. Each is as it was written. */
  own_numbers?: string[];
  /** AfterSteps is how many steps had ended when a notice was written. */
  after_steps?: number;
}

/** Usage counts the tokens of one model request. Input includes Cached. */
export interface Usage {
  input: number;
  cached: number;
  output: number;
}

/** Export is the body of POST /v1/investigations/{id}/exports. The extension
 * asks before it saves rows, and the connector audits it or refuses. */
export interface Export {
  /** Source is a dataset's name or a reference, such as "s3.top". */
  source: string;
  /** Format is one of ExportFormats. */
  format: string;
  rows: number;
}

/** MaxKeptBytes bounds each page of one. */
export const MaxKeptBytes = 10000000;

/** MaxKeptRuns and MaxKeptTotalBytes bound those of one user. */
export const MaxKeptRuns = 2000;

export const MaxKeptTotalBytes = 500000000;

/** MaxKeptForLength bounds what a run says that it was for, in characters. */
export const MaxKeptForLength = 1000;

/** NewKeptRun is the body of POST /v1/investigations/{id}/kept. A run of a report, or of a colleague's investigation, is kept with that. */
export interface NewKeptRun {
  title: string;
  /** For is its period and filters, in words. */
  for?: string;
  /** Answer is the Seq of the reply that it shows, if it shows one. */
  answer?: number;
  /** Rows counts those of its tables, for the audit log. */
  rows: number;
  /** Page is one HTML file that needs nothing else, so that it opens in any later release. */
  page: string;
  /** ForReaders is the page without anything that can quote SQL or code. It is left out if that is Page itself. */
  for_readers?: string;
}

/** KeptRun is a document as it was once shown. It is open to all who may open its report or investigation and use its tenants. */
export interface KeptRun {
  id: string;
  title: string;
  for?: string;
  answer?: number;
  /** Either Report or Investigation is set. */
  report?: string;
  investigation?: string;
  owner: string;
  at: string;
  /** Byline says who kept it and when. It is the connector's own word, while Title, For and the page are that user's. */
  byline: string;
  bytes: number;
  /** Deletable is set for its owner, and for the owner of its report or investigation. */
  deletable?: boolean;
  /** Closed is set on one of the user's own that they may no longer open. It then says nothing of what it holds. */
  closed?: boolean;
}

/** KeptRuns answers GET /v1/kept?report=ID or ?investigation=ID, newest first. With neither, it has all that the user has kept. */
export interface KeptRuns {
  runs: KeptRun[];
}

/** KeptPage answers GET /v1/kept/{id}. */
export interface KeptPage {
  run: KeptRun;
  /** Page came from a user's browser. Show it only as the srcdoc of an <iframe sandbox>, with the Byline outside that. */
  page: string;
}

/** MaxBodyBytes bounds any request to the connector. */
export const MaxBodyBytes = 1000000;

/** MaxBodyDepth bounds the nesting of a request's JSON. */
export const MaxBodyDepth = 100;

/** MaxMessageBytes bounds a question or a typed step. */
export const MaxMessageBytes = 100000;

/** MaxSourceBytes bounds one query or snippet. */
export const MaxSourceBytes = 64000;

/** MaxTitleLength bounds a title, in characters. */
export const MaxTitleLength = 200;

/** MaxDatasetBytes is the highest that limits.dataset may be set. */
export const MaxDatasetBytes = 256000000;

/** MaxValueDepth bounds the nesting of a JSON cell or a snippet's value. */
export const MaxValueDepth = 64;

/** MaxPartBytes is the most of a snippet's value that the agent may read.
 * The extension describes anything larger and does not send it. */
export const MaxPartBytes = 4000;

/** MaxParts bounds the top-level keys, and the log lines, in a SnippetResult. */
export const MaxParts = 100;

/** MaxSampleRows is how many rows a summary shows. */
export const MaxSampleRows = 5;

/** MaxDirectRows and MaxDirectBytes bound a result that is read without a dataset. */
export const MaxDirectRows = 200;

export const MaxDirectBytes = 32000;

export const MaxOutlineTables = 20000;

export const MaxOutlineColumns = 200000;

/** Outline answers GET /v1/tables?environment=&key= with the names in a database. It is for the user, not the agent. */
export interface Outline {
  /** Engine names the dialect, for an editor. */
  engine: string;
  tables: OutlineTable[];
  /** Partial says that some tables, or some tables' columns, were past the limits. */
  partial?: boolean;
}

/** OutlineTable is a table or view. Its names are written as SQL takes them. */
export interface OutlineTable {
  name: string;
  kind: string;
  comment?: string;
  columns?: OutlineColumn[];
}

/** OutlineColumn is one of an OutlineTable's. */
export interface OutlineColumn {
  name: string;
  type: string;
}

export const MaxChoices = 1000;

/** Parameter is a value that SQL reads as :name, a measure's condition as its param, a snippet
 * as params.name and text as {{params.name}}. It is bound, never spliced into SQL. */
export interface Parameter {
  name: string;
  type: ParameterType;
  /** Value is the one that a run starts with. */
  value: string;
  /** Label is what its field is called, if not by its name. */
  label?: string;
  /** Optional lets the value be empty, which means All: null in SQL and snippets, and no condition in a measure. */
  optional?: boolean;
  /** Choices make it a drop-down. Any other value is refused. */
  choices?: ParameterChoices;
}

/** ParameterType says what a parameter's value must look like. */
export type ParameterType = "text" | "number" | "date";

/** ParameterChoices have Values, or SQL, or a Table and a Column. They may be written as the list alone, or as the SQL alone. */
export interface ParameterChoices {
  values?: string[];
  /** SQL is a query of one column. It is run for each reader, and its values are never stored. */
  sql?: string;
  /** Table is an approved table, and the choices are the values of its Column, in order. */
  table?: string;
  column?: string;
  /** Environment is where they are read, if not in the report's first. */
  environment?: string;
}

/** RunFilter is a parameter as one run has it: all that it takes to draw its field. */
export interface RunFilter {
  name: string;
  label: string;
  type: ParameterType;
  /** Value is empty for All, if it is Optional. */
  value: string;
  optional?: boolean;
  /** Choices are absent if any value may be typed. They may come from rows, so they are never stored or sent to a model. */
  choices?: string[];
}

/** RunFilters answers POST /v1/reports/{id}/filters, which takes a NewRun and starts none. Its values need not be among the choices. */
export interface RunFilters {
  filters: RunFilter[];
}

/** Period is a run of whole days. It may be written as its name alone, or as its first and last day alone. */
export interface Period {
  name: PeriodName;
  /** From and To are its first and last day. A named period has them once it has been placed. */
  from?: string;
  to?: string;
  /** AsOf is the day on which it was placed, if it was still running then. */
  as_of?: string;
}

/** Calendar is where an environment's weeks and fiscal years start. */
export interface Calendar {
  /** WeekStart is a day's name, such as sunday. It is absent for Monday. */
  week_start?: string;
  /** FiscalYearStart is a month, from 2 to 12. It is absent for January. */
  fiscal_year_start?: number;
}

/** PeriodName places a period relative to today in the environment's zone. */
export type PeriodName = "today" | "yesterday" | "last_7_days" | "last_30_days" | "last_90_days" | "this_week" | "last_week" | "this_month" | "last_month" | "this_quarter" | "last_quarter" | "this_year" | "last_year" | "last_12_months" | "this_fiscal_quarter" | "last_fiscal_quarter" | "this_fiscal_year" | "last_fiscal_year" | "custom";

/** PeriodWords fill {{period}} and {{previous_period}}, as in "March 2025" and "February 2025". */
export interface PeriodWords {
  period: string;
  previous: string;
}

export const Version = 2;

export const VersionHeader = "Reckon-Protocol";

/** ProblemCode names a failure for programs. Codes are stable; sentences are not. */
export type ProblemCode = "invalid" | "unauthorized" | "forbidden" | "reader" | "not_found" | "busy" | "conflict" | "too_large" | "rate_limited" | "version_mismatch" | "internal" | "database" | "step_limit" | "no_model" | "model_key" | "model_unknown" | "model_refused" | "model_context" | "model_down";

/** Problem is a failure that is safe to show: its message names the cause and
 * the next step, and holds no secret. It is the body of every error response. */
export interface Problem {
  code: ProblemCode;
  message: string;
}

/** QueryCheck says how a query that ran may have given a wrong figure, and how to mend it. It never changes or blocks one. */
export interface QueryCheck {
  code: CheckCode;
  text: string;
  /** Column is the one for which a curator may turn it off, if there is one. The model is not given it. */
  column?: string;
}

/** CheckCode is a kind of mistake. */
export type CheckCode = "repeated_rows" | "left_in" | "mixed_units" | "not_in_null" | "last_day" | "integer_division" | "bypassed";

export const MaxExemptions = 1000;

/** Exemption turns a check off for one column, as in orders.deleted_at. */
export interface Exemption {
  code: CheckCode;
  column: string;
}

/** ExemptionChange is the body of PATCH /v1/exemptions, by which a curator turns a check off, or on again. */
export interface ExemptionChange {
  environment: string;
  exemption: Exemption;
  off: boolean;
}

export const RecipeVersion = 5;

/** MaxRecipeBytes bounds a recipe as JSON, stored or in a file. */
export const MaxRecipeBytes = 500000;

/** MaxRecipeBlocks bounds its blocks, and MaxRecipeSteps those that are steps. */
export const MaxRecipeBlocks = 1000;

export const MaxRecipeSteps = 500;

/** MaxParameters bounds its parameters, and MaxParameterBytes the value of each. */
export const MaxParameters = 20;

export const MaxParameterBytes = 1000;

/** MaxBlocksInRow bounds the blocks that stand side by side. One more starts the next row. */
export const MaxBlocksInRow = 4;

/** Recipe says how to compute a report. It holds no rows, values or pictures.
 * It is the body of POST /v1/reports, and what an exported file holds. */
export interface Recipe {
  reckon_report: number;
  title: string;
  environment: string;
  /** Key is the tenant key that a run starts with. */
  key?: string;
  /** Environments are those that it uses beside Environment. A query that names none of them runs on that one. */
  environments?: Source[];
  /** Period is the one that a run starts with. It binds three dates in SQL:
   * :from (the first day), :to (the last day) and :until (the day after that). */
  period?: Period;
  /** WrittenFor is the days that the steps and text were written about. Without
   * it, they are those of Period on the day that the recipe was saved. */
  written_for?: Period;
  parameters?: Parameter[];
  blocks: Block[];
  /** LastStep is the highest number that any of its steps has had, so that none is given twice. */
  last_step?: number;
  /** Quoted are the values from the data that it spells out. The model is not sent them. */
  quoted?: string[];
  /** Keep is the Text of each Flag on the title that the owner has said should stay. */
  keep?: string[];
}

/** Block is Markdown with references, a step, or a reset of the sandbox. */
export interface Block {
  text?: string;
  step?: RecipeStep;
  reset?: boolean;
  /** Beside stands it beside the visible block before it, where there is room. */
  beside?: boolean;
  /** Keep is the Text of each Flag on the block that the owner has said should stay. */
  keep?: string[];
}

/** RecipeStep is a query, a snippet or a chart. */
export interface RecipeStep {
  /** ID is what references call the step. It never changes. */
  id: string;
  tool: Tool;
  title: string;
  /** Args have a period only if the step does not follow the report's. */
  args: Args;
  /** AllTime is set on a measure that has no period. Any other has its own, or the report's. */
  all_time?: boolean;
  /** Show puts a query's rows or a snippet's value on the page. A chart always shows. */
  show?: boolean;
  /** Expected is how it ended in the investigation. A snippet that failed keeps
   * what it changed first. A query that failed is not run, and unbinds its dataset. */
  expected?: Ending;
}

/** ReportSummary is a report's line in a list. */
export interface ReportSummary {
  id: string;
  title: string;
  environment: string;
  owner: string;
  /** Environments names those that it uses beside Environment. */
  environments?: string[];
  /** Shared lets all who may use each environment read and run it. Only the owner changes it. */
  shared: boolean;
  updated_at: string;
}

/** Reports answers GET /v1/reports with the user's own and those shared with them, by title. */
export interface Reports {
  reports: ReportSummary[];
}

/** Report answers GET /v1/reports/{id}, and each request that saves one. */
export interface Report {
  summary: ReportSummary;
  recipe: Recipe;
  review?: Review;
  /** KeyWithheld says that the recipe has a tenant key outside this pairing.
   * A change that names no key leaves that one in place. */
  key_withheld?: boolean;
}

/** ReportChange is the body of PATCH /v1/reports/{id}. What is absent stays as it is. */
export interface ReportChange {
  recipe?: Recipe;
  shared?: boolean;
  /** Base is the updated_at of the report that was edited. If it has been saved since, the change is a conflict. */
  base?: string;
}

/** NewDraft is the body of POST /v1/reports/drafts, which stores nothing. */
export interface NewDraft {
  investigation: string;
}

/** Draft is a recipe made from an investigation, for the user to edit. */
export interface Draft {
  recipe: Recipe;
  /** Offers are the replies that it leaves out. */
  offers: Offer[];
  /** Notes are what the user should check before saving. */
  notes: string[];
}

/** Offer is a reply that no step stands behind, such as a question back to the user. */
export interface Offer {
  /** Before is the index of the block that it would precede. */
  before: number;
  text: string;
  typed: string[];
}

/** NewRewrite is the body of POST /v1/reports/rewrites, which answers with the model's version of the recipe. */
export interface NewRewrite {
  recipe: Recipe;
  /** Request is the change, in the user's words. With none, the recipe is made to run for any period. */
  request?: string;
}

/** NewRun is the body of POST /v1/reports/{id}/runs. What is absent comes from the recipe. */
export interface NewRun {
  key?: string;
  period?: Period;
  values?: Record<string, string>;
  /** Keys are the tenant keys of the recipe's Environments, by name. */
  keys?: Record<string, string>;
  /** Tenants narrow the key * in an environment, by its name. Only their Patterns and LeftOut are read. */
  tenants?: Record<string, Tenants>;
}

/** ReportRun is a run that waits for POST /v1/investigations/{id}/resume. It also answers
 * POST /v1/reports/trials, which runs a Recipe for the days it was written for, and saves nothing. */
export interface ReportRun {
  investigation: Investigation;
  /** Recipe is the one being run, with the key, values and period's dates of this run,
   * and its text filled in. A period or parameter that nothing reads is left out. */
  recipe: Recipe;
  /** Notes tell of each query that does not follow the period. */
  notes?: string[];
  /** Filters are the Recipe's parameters, with their labels and today's choices. */
  filters?: RunFilter[];
}

/** StepResult is the body of POST /v1/investigations/{id}/steps/{step}/result.
 * For a query, the outcome ok confirms that the dataset is bound. */
export interface StepResult {
  /** Driver names the sandbox as it is now: after a kill or a crash, the new one. */
  driver: Driver;
  /** Outcome is ok, failed, killed or crashed. */
  outcome: Outcome;
  snippet?: SnippetResult;
  chart?: ChartResult;
  table?: TableResult;
  file?: FileResult;
}

/** SnippetResult is what a snippet gave. All of it is untrusted, and may hold data. */
export interface SnippetResult {
  value?: Part;
  /** Keys are the first MaxParts top-level keys, when the value is a plain object. */
  keys?: Part[];
  more_keys?: number;
  /** Logs are the first MaxParts calls of console.log, each as one string. */
  logs?: Part[];
  more_logs?: number;
  error?: SnippetError;
  /** OtherCurrency says that its value, or what it left in the sandbox, names a currency other than its step's. */
  other_currency?: boolean;
}

/** Part is a value, one of its top-level keys, or a log line. */
export interface Part {
  key?: string;
  type: ValueType;
  /** Shape describes it in under 200 characters: "array of 900 objects with keys id, total". */
  shape: string;
  /** JSON is the part as tagged JSON. It is absent past MaxPartBytes, and when OwnRows is set. */
  json?: Tagged;
  /** OwnRows is set when it holds more than MaxSampleRows of a dataset's own row objects. */
  own_rows?: boolean;
}

/** ValueType is the closed list of types that a sealed environment may reveal. */
export type ValueType = "null" | "undefined" | "boolean" | "number" | "bigint" | "decimal" | "string" | "date" | "array" | "object" | "map" | "set" | "other";

/** SnippetError is what a snippet threw. */
export interface SnippetError {
  name: string;
  message: string;
  /** Line counts from 1 in the snippet; 0 is unknown. */
  line?: number;
}

/** ChartFault is why a chart was not drawn. */
export type ChartFault = "no_dataset" | "no_column" | "not_numeric" | "repeated_x" | "too_many" | "wrong_for_chart";

/** ChartResult says that a chart was drawn, or why not. */
export interface ChartResult {
  points: number;
  fault?: ChartFault;
  /** Message names the fault's cause and its fix. It may hold data. */
  message?: string;
}

/** Review is what a recipe's owner should look at. It comes with a Report, and
 * answers POST /v1/reports/reviews, whose body is a Recipe that need not be finished. */
export interface Review {
  flags: Flag[];
  /** UsesPeriod says that some step reads the period. */
  uses_period: boolean;
  /** WrittenFor is the recipe's, with its days written out. */
  written_for?: Period;
  /** Notes tell of each query that does not follow the period. */
  notes?: string[];
  /** Static says that no query reads a period or the clock, so that its dates never move. */
  static?: boolean;
  /** Dates is a way to let the dates in its SQL move, if they all bound one period. */
  dates?: DateSuggestion;
  /** Breaks tells of each schedule that could not run this recipe. It comes with a change,
   * and with a review that names the report: POST /v1/reports/reviews?report=ID. */
  breaks?: string[];
}

/** DateSuggestion puts the period's names in the place of dates. It is advice: nothing changes until it is taken. */
export interface DateSuggestion {
  /** Period and WrittenFor are for the recipe. */
  period: Period;
  written_for: Period;
  /** SQL has the new text of each query that it changes, by the step's ID. */
  sql: Record<string, string>;
}

/** FlagKind says why some text may go stale. */
export type FlagKind = "period" | "key" | "typed";

/** Field is the part of a block that a Flag is about. */
export type Field = "title" | "text" | "sql" | "code" | "chart";

/** Flag is some text that stands until it is changed, or is added to its block's Keep. */
export interface Flag {
  kind: FlagKind;
  /** Block counts from 1. It is 0 for the recipe's title. */
  block: number;
  field: Field;
  text: string;
  /** Before and After are the words around its first occurrence. */
  before: string;
  after: string;
  /** Suggestion could take its place, which would leave the field as Suggested. */
  suggestion?: string;
  suggested?: string;
}

/** RowsRequest is the body of POST /v1/investigations/{id}/steps/{step}/rows.
 * The answer is a RowsHeader line, lines that each hold an array of about
 * 1,000 row arrays, and a RowsTrailer line. A query that fails before it has
 * columns sends only the trailer. Whatever happens, a StepResult follows.
 * 
 * Cells are tagged JSON. What JSON cannot hold exactly is an object with one key:
 * 
 * 	{"$bigint": "9007199254740993"}      an integer past ±(2^53 − 1)
 * 	{"$decimal": "0.12345678901234567891"} a decimal that a double would change
 * 	{"$number": "NaN"}                   also "Infinity", "-Infinity" and "-0"
 * 	{"$object": {"$x": 1}}               an ordinary object whose only key starts with $
 * 
 * A snippet's value may also use $undefined, $date, $map, $set, $cycle and $other. */
export interface RowsRequest {
  driver: Driver;
  /** Groups repeat those of the Behind that made the run, which are bound and never stored. */
  groups?: Record<string, Tagged>[];
}

/** RowsWait lines come before all others, for a driver with AbilityWaiting: when the query has to wait for its turn on the database, and when it starts. */
export interface RowsWait {
  waiting: boolean;
  /** Tenants is set while a query goes through them. Its rows follow when all have answered. */
  tenants?: TenantProgress;
}

/** RowsHeader opens a row stream. The names are distinct. */
export interface RowsHeader {
  columns: string[];
  /** Kinds has one entry for each of Columns. */
  kinds?: ColumnKind[];
}

/** ColumnKind is what the database declared a column to be. SQLite does not hold its cells to that. */
export interface ColumnKind {
  type: ColumnType;
  /** Scale is a decimal's declared places, if it has any: 2 for numeric(8,2). */
  scale?: number;
  /** Format is set on a measure's columns, and applies wherever no other is asked for. */
  format?: Format;
}

/** ColumnType is a family of the engines' own types. */
export type ColumnType = "integer" | "decimal" | "float" | "money" | "interval" | "date" | "time" | "timestamp" | "instant" | "boolean" | "text" | "other";

/** Revival says what a column needs after parsing to be in one form. */
export type Revival = "plain" | "bigint" | "decimal" | "tagged";

/** RowsTrailer closes a row stream. Rows count only if it arrives, with Complete set. */
export interface RowsTrailer {
  complete: boolean;
  rows: number;
  revive?: Revival[];
  local?: Local;
}

/** MaxSchedules bounds those of one user, and MaxDailyRuns how often they may together fall due in a day. */
export const MaxSchedules = 50;

export const MaxDailyRuns = 2000;

/** MaxRecipients bounds a schedule's addresses and webhooks together. */
export const MaxRecipients = 20;

/** MaxHourlyTries bounds the runs of a schedule that are asked for by hand. */
export const MaxHourlyTries = 20;

/** NewSchedule is the body of POST /v1/schedules, and of PUT /v1/schedules/{id}, which also starts a stopped one again. */
export interface NewSchedule {
  report: string;
  /** Cron is five fields, read on the clock of the report's environment. */
  cron: string;
  /** When is a condition, such as "s2.late > 0". Without one, every run is delivered. */
  when?: string;
  /** Words are set on a condition that was picked. */
  words?: AlertWords;
  /** Once sends an alert only when it starts to hold. */
  once?: boolean;
  /** Keep stores each run that is to be sent, as a KeptRun of its owner's. */
  keep?: boolean;
  /** To are email addresses, and Webhooks are names from the connector's configuration. */
  to?: string[];
  webhooks?: string[];
  /** Choices are each run's. Saving fills in the period and the tenant keys, so that they never change unasked. */
  choices?: NewRun;
}

/** AlertWords say a condition that compares a figure with a number. They have no part in the comparison. */
export interface AlertWords {
  label: string;
  format?: Format;
  /** Limit is the number as it was typed, such as "$100,000". */
  limit: string;
}

/** Schedule runs a report unattended, with its owner's access. */
export interface Schedule extends NewSchedule {
  id: string;
  owner: string;
  /** Title is the report's, as its owner last saw it. */
  title: string;
  timetable: Timetable;
  /** Condition is When as people read it, such as "Revenue is below 100,000". */
  condition?: string;
  /** Note is what its owner may not expect of it. */
  note?: string;
  /** Broken says why its next run would be refused. */
  broken?: string;
  /** Stopped says why it no longer runs. */
  stopped?: string;
  /** Runs are the latest, newest first. */
  runs: ScheduleRun[];
}

/** Timetable answers GET /v1/reports/{id}/timetable?cron=…. */
export interface Timetable {
  /** Words are such as "Every Monday at 08:00". */
  words: string;
  timezone: string;
  /** Next are the next three due times. */
  next: string[];
}

/** Schedules answers GET /v1/schedules with the user's own, oldest first. ?report=ID leaves those of one report. */
export interface Schedules {
  schedules: Schedule[];
  /** Domains are those that mail may go to, and Webhooks the names that may be picked. */
  domains: string[];
  webhooks: string[];
  /** Unavailable says why this connector can take no schedule. */
  unavailable?: string;
}

/** ScheduleRun is what became of a due time. It holds nothing of the result.
 * It answers POST /v1/schedules/{id}/runs, which asks for one now. */
export interface ScheduleRun {
  id: string;
  due: string;
  /** ByHand is set on a run that someone asked for. */
  by_hand?: boolean;
  /** Late is when it began, if that was not on time. */
  late?: string;
  /** Missed counts the earlier due times that it stands for. */
  missed?: number;
  outcome: RunOutcome;
  /** Reason says why it failed, or what it is waiting for. */
  reason?: string;
  deliveries?: RunDelivery[];
  /** Kept is the ID of its KeptRun, and NotKept says why it has none though its schedule asks for one. */
  kept?: string;
  not_kept?: string;
}

/** RunOutcome is how far a schedule's run has come. */
export type RunOutcome = "waiting" | "running" | "delivered" | "quiet" | "failed";

/** RunDelivery is the one message that a run has for a recipient: the report, or word of its failure. */
export interface RunDelivery {
  channel: Channel;
  /** To is an address, or a webhook's name. */
  to: string;
  state: DeliveryState;
  attempts?: number;
  /** Error is why the last attempt failed. */
  error?: string;
  /** Unconfirmed says why a message that was sent may not have been posted. */
  unconfirmed?: string;
  /** Retry is the earliest time for the next attempt. */
  retry?: string;
}

/** Channel is a way to deliver. */
export type Channel = "email" | "webhook";

/** DeliveryState is how far a delivery has come. */
export type DeliveryState = "pending" | "sending" | "sent" | "failed" | "removed" | "told";

/** SentKind says what a SentPart is. */
export type SentKind = "question" | "typed" | "receipt" | "schema" | "notes" | "setting" | "notice";

/** SentPart is one text for an agent, exactly as that reads it. */
export interface SentPart {
  kind: SentKind;
  /** Entry is the Seq of the entry that it belongs to, if any, and Step is a receipt's. */
  entry?: number;
  step?: string;
  text: string;
}

/** Delivery is the first time that a part went to a recipient. Later requests repeat it. */
export interface Delivery {
  part: SentPart;
  to: string;
  at: string;
  /** Rows counts a result's rows that a receipt quotes. */
  rows?: number;
  /** CodeLines counts the lines of the application's source that it quotes. */
  code_lines?: number;
  /** Hidden says that the text is left out: notes hold their owner's definitions, which a colleague may not read. */
  hidden?: boolean;
}

/** SentAccount answers GET /v1/investigations/{id}/sent. */
export interface SentAccount {
  /** Sent is in the order in which it went. */
  sent: Delivery[];
  /** NotSent is stored, and may go with a later question. */
  not_sent: SentPart[];
}

/** SentTotals sums a SentAccount, counting each part once. */
export interface SentTotals {
  bytes: number;
  /** Messages counts questions and typed steps. */
  messages: number;
  receipts: number;
  rows: number;
  /** CodeLines counts those of the application's source. */
  code_lines?: number;
  /** LeftOut are the IDs of those of the first SentSteps steps whose receipts have not gone. */
  left_out?: string[];
  /** Incomplete is set if more may have been sent before the account began. */
  incomplete?: boolean;
}

/** PairRequest is the body of POST /v1/pair, the one route that needs no token. */
export interface PairRequest {
  code: string;
  /** Browser is a label for `reckon users list`, such as "Chrome on macOS". */
  browser?: string;
}

/** PairResponse holds the bearer token. The connector keeps only its hash. */
export interface PairResponse {
  token: string;
  user: string;
}

/** Session answers GET /v1/session: who is paired, and what they may use.
 * DELETE /v1/session ends the pairing. */
export interface Session {
  protocol: number;
  version: string;
  user: string;
  environments: Environment[];
  /** Model names what answers questions. It is empty when there is no agent. */
  model?: string;
  example?: Example;
  /** Unread are the IDs of up to 50 investigations that colleagues have shared with the user, who has not opened them. */
  unread?: string[];
  /** DatasetBytes is limits.dataset, to which the browser holds a file's rows. */
  dataset_bytes?: number;
  /** Features name the groups of routes that this connector has, for scripts. */
  features: string[];
}

/** Privacy is how much of an environment's data the agent may read. */
export type Privacy = "rows" | "summaries" | "sealed";

/** Environment is a database, or a catalog of them, as one pairing sees it. */
export interface Environment {
  name: string;
  privacy: Privacy;
  timezone: string;
  calendar?: Calendar;
  /** OpenColumns have their distinct values sent to the agent, whatever the Privacy. */
  open_columns?: string[];
  /** PrivateColumns are names, where * is any text, whose cells the agent is not given.
   * @personal and @secret stand for the names that usually hold such cells. */
  private_columns?: string[];
  /** Code says that the agent may read the application's source, unless an investigation is sealed. */
  code?: boolean;
  /** Export says whether rows may be downloaded. */
  export: boolean;
  /** Catalog environments take a tenant key that matches one of Keys, where * is any text. */
  catalog: boolean;
  default_key?: string;
  keys?: string[];
  /** ListsTenants says that its keys can be listed, so that the key may be EveryTenant. */
  lists_tenants?: boolean;
  /** Curator says that this pairing curates it, and Feedback counts the answers that wait for them there. */
  curator?: boolean;
  feedback?: number;
}

/** Example is the demo's worked example: a question, and the typed steps that answer it. */
export interface Example {
  question: string;
  steps: string[];
}

/** Shared marks an investigation that the user may read and run, but that is a colleague's. */
export interface Shared {
  owner: string;
  /** Original is the ID of the colleague's investigation. A run of it has another ID, and takes only Recompute. */
  original: string;
  /** Behind is set in the Thread of a run if the owner has added to the original since. */
  behind?: boolean;
}

/** Sharing answers GET and PATCH /v1/investigations/{id}/shares, for the owner. */
export interface Sharing {
  /** With are the users that it is shared with. */
  with: string[];
  /** Eligible are the others who have a pairing that covers each of its environments and tenant keys. */
  eligible: string[];
}

/** SharingChange is the body of that PATCH. */
export interface SharingChange {
  user: string;
  shared: boolean;
}

export const LinkPath = "/open/";

export const ReadersPath = "/r";

export const ReadersRedirectPath = "/r/sign-in/finish";

export const SignInPath = "/v1/sign-in";

export const SignInStartPath = "/v1/sign-in/start";

export const SignInFinishPath = "/v1/sign-in/finish";

/** WaysIn answers GET SignInPath. */
export interface WaysIn {
  codes: boolean;
  /** Provider is the host at which people sign in. It is empty if they cannot. */
  provider?: string;
}

/** SignInStart is the body of POST SignInStartPath. */
export interface SignInStart {
  /** Redirect is where the provider sends the browser back to, with a code and State. */
  redirect: string;
  state: string;
  /** Challenge is PKCE's, by the method S256. */
  challenge: string;
  /** Afresh has the provider ask who the user is, even if it knows. */
  afresh?: boolean;
}

/** SignInPage answers a SignInStart. */
export interface SignInPage {
  url: string;
}

/** SignInFinish is the body of POST SignInFinishPath, which answers with a PairResponse. */
export interface SignInFinish {
  redirect: string;
  code: string;
  verifier: string;
  /** Browser is as in a PairRequest. */
  browser?: string;
  /** Replaces is the token that this browser had, expired or not. If the same user signs in, it ends. */
  replaces?: string;
}

export const SocketPath = "/v1/socket";

/** SocketRequest is the first line of the caller's one message. The rest is the request's body. */
export interface SocketRequest {
  path: string;
  headers: Record<string, string>;
}

/** SocketResponse is the connector's first message, in text. The body follows in
 * binary ones, and an empty text message ends it. The caller then closes the socket. */
export interface SocketResponse {
  status: number;
  headers: Record<string, string>;
}

export const MaxEnvironments = 8;

/** Source is one database: an environment and, for a catalog, a tenant key.
 * Whatever has several names the first in Environment and Key, and the others in Environments. */
export interface Source {
  environment: string;
  key?: string;
  /** Conventions are set in an Investigation only. */
  conventions?: Conventions;
  /** Tenants are set in an Investigation only, where the key is EveryTenant. */
  tenants?: Tenants;
}

/** Sources are all the databases of an investigation or a report. No environment is there twice. */
export type Sources = string;

/** StepState moves one way only, so that no step runs twice. */
export type StepState = "pending" | "running" | "ended";

/** Outcome is how a step ended. */
export type Outcome = "ok" | "failed" | "killed" | "crashed" | "skipped" | "interrupted";

/** Step is one tool call and its result. It holds no data but what the gate released. */
export interface Step {
  /** ID is s1, s2, … within the investigation. In a report's run it is the recipe's. */
  id: string;
  /** Entry is the Seq of the entry that asked for the step. */
  entry: number;
  tool: Tool;
  title: string;
  args: Args;
  state: StepState;
  outcome?: Outcome;
  /** TitleTemplate is the title as it was written, if that has {{period}} in it. */
  title_template?: string;
  /** PeriodWords are those of Args.Period. */
  period_words?: PeriodWords;
  /** Statement is the SQL that ran, where the connector wrote it, or put approved tables in front of it. */
  statement?: string;
  /** Definitions are the approved tables and metrics that it used. */
  definitions?: DefinitionUse[];
  measured?: Measured;
  /** Conventions are set once it has started. */
  conventions?: StepConventions;
  /** Tenants are set on a query of every tenant, once it has ended. */
  tenants?: StepTenants;
  /** Rows is how many rows a successful query fetched. */
  rows?: number;
  /** Header names a successful query's columns in their order, with their types. */
  header?: RowsHeader;
  /** Receipt is the tool result, exactly as the agent reads it. */
  receipt?: string;
  /** Error is the released reason for any outcome but ok. */
  error?: string;
  /** Notes say why a query's result may not be what it seems. The agent reads them too.
   * Those that privacy keeps from it are in the Local. */
  notes?: string[];
  /** Checks say how a query may be wrong. Those that its rows decided are, under sealed privacy, in the Local. */
  checks?: QueryCheck[];
  /** Asides are notes that are no warning, such as a time column's first and last value. */
  asides?: string[];
  /** Value is the released part of what references to this step read, as tagged JSON.
   * For run_js that is the snippet's value. For a query it is an object with
   * row_count and either rows (the whole result) or sample (its first rows).
   * A measure that was asked for its total also has totals: a row for each value of its metrics' Per. */
  value?: Tagged;
  /** Excerpts are the lines of code that the receipt quotes. */
  excerpts?: Excerpt[];
  /** Withheld is set when the gate kept some of the value back; see Local. */
  withheld?: boolean;
  /** Recomputes is the ID of the earlier step that this one runs again. */
  recomputes?: string;
  /** Edited is set when it does so with other arguments, which the user typed. */
  edited?: boolean;
  /** Redraws is set on an edit that is run alone. If it succeeds, it takes the place of the step's latest run. */
  redraws?: boolean;
  /** Fresh is set on a step of a replay that starts from an empty sandbox. */
  fresh?: boolean;
  /** Ending is how it ended, and Expected, in a replay, how it ended before. */
  ending?: Ending;
  expected?: Ending;
  /** Differs says how the two differ, if that left the sandbox in another state. */
  differs?: string;
  started_at?: string;
  ended_at?: string;
}

/** Ending is as much of how a step ended as a replay compares. It holds no data. */
export interface Ending {
  failed?: boolean;
  /** Thrown is the class of a snippet's error, and Line where it was thrown. */
  thrown?: string;
  line?: number;
  /** Columns are a dataset's. */
  columns?: string[];
  /** Definitions are those that it used. A replay uses today's, and says which have changed. */
  definitions?: DefinitionUse[];
}

/** Local is a step's result before the gate, for the user's eyes only. It is
 * sent once, kept in memory and never stored. */
export interface Local {
  step: string;
  value?: Tagged;
  error?: string;
  /** Checks, Notes and Asides are those that privacy keeps from the agent. */
  checks?: QueryCheck[];
  notes?: string[];
  asides?: string[];
  /** CutShort repeats a measure's notes about a row that covers only part of its week or month. A chart of its rows shows them. */
  cut_short?: string[];
}

/** EveryTenant is the key that stands for each tenant of a catalog that the user may use. */
export const EveryTenant = "*";

/** TenantColumn then comes first in each result, and holds the key of the tenant that gave the row. It is private. */
export const TenantColumn = "tenant";

/** MaxTenants bounds those that one query runs on. */
export const MaxTenants = 5000;

/** Tenants are what EveryTenant stands for in one investigation. No agent is told any of them. */
export interface Tenants {
  /** Patterns are the keys, where * is any text, that its owner's pairing had when it began. */
  patterns?: string[];
  /** Keys matched those then, and Added have been listed since. Only a user who may use all of both may open it. */
  keys?: string[];
  added?: string[];
  /** LeftOut are those that the user has chosen to go on without. */
  left_out?: string[];
}

/** StepTenants say which tenants a query ran on. */
export interface StepTenants {
  count: number;
  left_out?: string[];
  /** Added and Gone are how the list differs from the one that the investigation began with. */
  added?: string[];
  gone?: string[];
  /** Failed are those that it failed on, if it could go on without them. The step's Local says why. */
  failed?: string[];
}

/** TenantProgress counts the tenants that a running query has finished with. */
export interface TenantProgress {
  done: number;
  of: number;
}

/** TenantKeys answers GET /v1/tenants?environment= with those that the user may choose.
 * It is also the body of PUT /v1/investigations/{id}/left-out, which names all that later steps are to go without. */
export interface TenantKeys {
  keys: string[];
}

export const MaxPrivateColumns = 200;

export const MaxPrivateColumnLength = 200;

/** Columns are the exceptions to a level of Privacy. */
export interface Columns {
  /** Open has each environment's open columns, by its name. */
  open?: Record<string, string[]>;
  /** Private has those of all the environments, since a snippet can mix their rows. */
  private?: string[];
  /** Code names the environments whose source the agent may read. */
  code?: string[];
}

export const MaxTestQuestions = 500;

/** MaxTestQuestionLength is in characters. The SQL may be as long as an approved table's. */
export const MaxTestQuestionLength = 500;

/** TestQuestion is a question with the query that answers it rightly. Only the question ever goes to the model.
 * It is the body of POST /v1/test-questions, which replaces the one with its ID. */
export interface TestQuestion {
  id?: string;
  environment: string;
  /** Key is the tenant that it is asked of, in a catalog. Empty, it is the default one. */
  key?: string;
  question: string;
  /** It has either SQL or Measure, which is what follows /measure. */
  sql?: string;
  measure?: string;
  /** Period is what the SQL reads as :from and :until, such as last_month or 2025-01-01..2025-03-31. */
  period?: string;
}

/** Place says who runs a tool. */
export type Place = "connector" | "browser";

/** Yield says what comes of a tool's step. */
export type Yield = "schema" | "value" | "display";

/** Declaration is all that is said of a tool, other than how to run it and what of its result may be released. */
export interface Declaration {
  /** Noun is what users call its steps. */
  noun: string;
  runs: Place;
  yields: Yield;
  command?: Command;
  /** Queries says that its step is one SQL statement, whose rows it gives. */
  queries?: boolean;
  /** ReadsCode says that it reads the application's source, whose lines an answer may cite. */
  reads_code?: boolean;
}

/** Command is how a person types a tool's step. */
export interface Command {
  name: string;
  purpose: string;
  syntax: string;
  example: string;
}

/** AnswerArgs are its arguments. */
export interface AnswerArgs {
  text: string;
}

/** DescribeTableArgs are its arguments. */
export interface DescribeTableArgs {
  table?: string;
  tables?: string[];
  search?: string;
  environment?: string;
}

/** FindDefinitionsArgs are its arguments. */
export interface FindDefinitionsArgs {
  search?: string;
  environment?: string;
}

/** FindTablesArgs are its arguments. */
export interface FindTablesArgs {
  search?: string;
  environment?: string;
}

/** ListReportsArgs are its arguments. */
export interface ListReportsArgs {
  search?: string;
}

export const MaxMeasureMetrics = 20;

export const MaxMeasureGroups = 10;

export const MaxMeasureFilters = 50;

/** MeasureArgs are its arguments. */
export interface MeasureArgs {
  metrics: string[];
  by?: string[];
  every?: Grain;
  period?: Period;
  where?: Filter[];
  compare?: Comparison;
  total?: boolean;
  dataset?: string;
  environment?: string;
}

/** Grain is a unit of the calendar. */
export type Grain = "day" | "week" | "month" | "quarter" | "year" | "fiscal_quarter" | "fiscal_year";

/** Comparison says what a measure's figures are set against. */
export type Comparison = "previous" | "year_before";

/** Filter is a condition on a column. Its value is bound, never spliced into SQL. */
export interface Filter {
  column: string;
  op?: string;
  value?: Tagged;
  /** Param names the report's parameter that gives the value. When that is All, there is no condition. */
  param?: string;
}

/** Measured marks a step whose figures come straight from measure. */
export interface Measured {
  /** Step is the measure's own ID: this step's, or that of the one whose dataset it shows. */
  step: string;
  /** Metrics names the metric behind each column that has one. */
  metrics: Record<string, string>;
  /** Per are the columns that the rows were split by, whether or not that was asked for. */
  per?: string[];
  /** Filtered names the columns of its conditions, as in "country and segment". Their values may be private. */
  filtered?: string;
  /** Adds are the columns whose groups add up to their whole: sums and counts, but no ratio or distinct count. */
  adds?: string[];
  /** Rounded are those that would add up, if their metric's value did not round them. */
  rounded?: string[];
}

/** ProposeDefinitionArgs are its arguments. */
export interface ProposeDefinitionArgs {
  name: string;
  about: string;
  sql?: string;
  key?: string[];
  time?: string;
  replaces?: string[];
  table?: string;
  value?: string;
  ratio?: string[];
  format?: Format;
  per?: string[];
  environment?: string;
}

/** QueryArgs are its arguments. */
export interface QueryArgs {
  sql: string;
  dataset?: string;
  period?: Period;
  rows?: boolean;
  environment?: string;
}

export const MaxCodeLines = 200;

/** ReadCodeArgs are its arguments. */
export interface ReadCodeArgs {
  path: string;
  from?: number;
  to?: number;
  environment?: string;
}

/** Excerpt is lines of a file that follow one another, as the agent was given them. */
export interface Excerpt {
  path: string;
  /** First is the number of the first line, counting from 1. */
  first: number;
  lines: string[];
}

export const MaxFileColumns = 500;

export const MaxFileNameBytes = 1000;

export const MaxHeaderRows = 3;

/** ReadFileArgs are its arguments. They hold no cell. */
export interface ReadFileArgs {
  dataset: string;
  /** File and Sheet name what was attached. Once a replay's step has ended, they and Choices are of the file that it was given. */
  file: string;
  sheet?: string;
  /** Readings says how each column was read. A replay's file must have them all. */
  readings: Record<string, Reading>;
  /** Choices are absent if the step never recorded any. */
  choices?: FileChoices;
}

/** FileChoices are what the user said in the preview. A replay starts from them, and asks about whatever else is in doubt. */
export interface FileChoices {
  encoding?: string;
  separator?: Separator;
  /** Header is the number of the last row that names the columns, or 0 for none. HeaderRows is how many rows do. */
  header?: number;
  header_rows?: number;
  /** KeepTotals is about the rows at either end that look like totals, balances or remarks. */
  keep_totals?: boolean;
  keep_hidden?: boolean;
  /** RepeatMerged gives a merged cell's value to every cell that it covers. */
  repeat_merged?: boolean;
  columns?: Record<string, ColumnChoice>;
}

/** ColumnChoice is what the user said of one column. */
export interface ColumnChoice {
  reading?: Reading;
  /** Empties reads the cells that do not fit as empty. */
  empties?: boolean;
  /** Negative is the mark of the amounts that are below zero. */
  negative?: Side;
  /** Mixed says that the reading was chosen for amounts in several currencies. */
  mixed?: boolean;
}

/** Separator parts the cells of a text file. */
export type Separator = "comma" | "semicolon" | "tab" | "bar" | "none";

/** Side is a side of a ledger. */
export type Side = "DR" | "CR";

/** Reading is a way to turn a column's cells into values. */
export type Reading = "empty" | "text" | "boolean" | "number_point" | "number_comma" | "date_dmy" | "date_mdy" | "date_ymd" | "date_1900" | "date_1904";

/** FileResult is the summary of a file that the browser has bound. */
export interface FileResult {
  name: string;
  rows: number;
  columns: FileColumn[];
  /** Sample is the first MaxSampleRows rows as tagged JSON. It is absent when the Run is sealed. */
  sample?: Tagged[][];
  /** LeftOut counts the totals and remarks that the user left out, and Totals the rows that look like totals and are in the dataset. */
  left_out?: number;
  totals?: number;
  /** Hidden counts a workbook's hidden rows that the user left out. */
  hidden?: number;
  /** Sheet and Choices are how it was read, which the step keeps for the next replay. */
  sheet?: string;
  choices?: FileChoices;
}

/** FileColumn describes one column of a FileResult. */
export interface FileColumn {
  name: string;
  kind: ColumnKind;
  revive: Revival;
  nulls: number;
  /** Emptied counts the cells that did not fit its type, and that the user chose to read as empty. */
  emptied?: number;
}

export const MaxCards = 24;

/** RenderCardsArgs are its arguments. */
export interface RenderCardsArgs {
  dataset: string;
  columns?: TableColumn[];
}

/** Better says which way a card's figure should move. */
export type Better = "higher" | "lower";

/** RenderChartArgs are its arguments. */
export interface RenderChartArgs {
  dataset: string;
  type: ChartType;
  x: string;
  y?: string[];
  series?: string;
  format?: Format;
  y2?: string[];
  y2_format?: Format;
}

/** ChartType is a kind of chart that render_chart draws. */
export type ChartType = "bar" | "stacked_bar" | "line" | "area" | "scatter" | "pie" | "histogram" | "heatmap" | "funnel" | "waterfall";

/** RenderTableArgs are its arguments. */
export interface RenderTableArgs {
  dataset: string;
  columns?: TableColumn[];
  pivot?: Pivot;
}

/** TableColumn says how one column is shown, in a table or as a card. */
export interface TableColumn {
  column: string;
  label?: string;
  format?: Format;
  total?: Total;
  /** Previous and Better are a card's. */
  previous?: string;
  better?: Better;
}

/** Pivot spreads one column's values across the table. */
export interface Pivot {
  rows: string;
  columns: string;
  value: string;
  subrows?: string[];
}

export const MaxSubrows = 4;

/** Total is how a column is summed up. */
export type Total = "sum" | "mean";

/** TableFault is why a table was not made. */
export type TableFault = "no_dataset" | "no_column" | "wrong_value" | "shared_cell" | "too_wide" | "several_rows" | "measure_total" | "mixed_currencies";

/** TableResult says how long a table is, or why there is none. */
export interface TableResult {
  rows: number;
  fault?: TableFault;
  /** Message names the fault's cause and its fix. It may hold data. */
  message?: string;
}

/** RunJSArgs are its arguments. */
export interface RunJSArgs {
  code: string;
  /** Period is what its params tell of. The connector gives it that of the latest query. */
  period?: Period;
}

/** RunReportArgs are its arguments. */
export interface RunReportArgs {
  report: string;
  period?: Period;
  values?: Record<string, string>;
}

/** SearchCodeArgs are its arguments. */
export interface SearchCodeArgs {
  search?: string;
  path?: string;
  environment?: string;
}

/** Driver is part of every request that moves a turn along. */
export interface Driver {
  /** ID is random, and lasts as long as the offscreen document. It holds the lease. */
  id: string;
  /** Sandbox is the generation of the investigation's sandbox: a random name
   * that changes whenever its state is lost. */
  sandbox: string;
  /** Tools, if given, are the only ones that its sandbox can run. */
  tools?: Tool[];
  /** Features are the forms of answer that it asks for. */
  features?: Ability[];
}

/** Message is the body of POST /v1/investigations/{id}/messages. Like Resume
 * and StepResult, it is answered with Events, one a line. */
export interface Message {
  driver: Driver;
  /** ID is the sender's own, so that posting a message twice stores it once. */
  id: string;
  /** Text is a question, or a typed step that starts with /sql, /js or /chart. */
  text?: string;
  /** Recompute, in place of Text, replays the investigation as new steps. */
  recompute?: boolean;
  /** File, in place of Text, attaches a file. */
  file?: ReadFileArgs;
  /** Replaces is the ID of a step. It replays the investigation with the typed step in that one's place. */
  replaces?: string;
  /** Redraw, with Replaces, runs a chart's step alone if its dataset cannot have changed since. */
  redraw?: boolean;
}

/** Resume is the body of POST /v1/investigations/{id}/resume. It starts a
 * report's run, or carries on after a pause. POST …/stop, with no body, ends
 * the turn and answers with the Thread. */
export interface Resume {
  driver: Driver;
  /** Grant adds limits.release to the budget of a paused investigation. */
  grant?: boolean;
}

/** Event is one line of a turn's stream, with exactly one field set. The last
 * line has Run, End or Problem; a stream that ends otherwise was cut. */
export interface Event {
  /** Entry is stored by the time it is sent. It replaces any streamed Text. */
  entry?: Entry;
  /** Step is a new step, or a later state of a known one. */
  step?: Step;
  local?: Local;
  /** Text is the next piece of the reply. */
  text?: string;
  /** Restart discards the Text so far: the model's request is being tried again. */
  restart?: boolean;
  wait?: Wait;
  progress?: Progress;
  /** Investigation brings the title, status and totals up to date. */
  investigation?: Investigation;
  /** Run hands a step to the browser, which answers with a StepResult. */
  run?: Run;
  /** End is the turn's last word: idle or paused. */
  end?: Status;
  /** Problem is a failure that could not be stored, such as a full disk. */
  problem?: Problem;
}

/** Wait is a pause before the model is asked again. It begins as it is sent. */
export interface Wait {
  /** Reason is a sentence. */
  reason: string;
  ms: number;
}

/** Progress counts the rows that a running query has read. */
export interface Progress {
  step: string;
  rows: number;
  /** Waiting is set while it waits for its turn on the database, for a driver with AbilityWaiting. */
  waiting?: boolean;
  /** Tenants is set, for such a driver, while it goes through them. */
  tenants?: TenantProgress;
}

/** Run asks the browser to load a dataset, run a snippet or draw a chart. */
export interface Run {
  step: Step;
  /** Fresh says that the step must find the sandbox empty. Emptying it keeps its generation. */
  fresh?: boolean;
  /** Sealed says that the gate will release no cell of this step, so a file need send none. */
  sealed?: boolean;
  /** TimeoutMS is limits.run_js or, for a file, how long to wait for one. */
  timeout_ms: number;
  /** Timezone is that of the step's conventions. */
  timezone: string;
}

export interface ToolArgs {
  answer: AnswerArgs;
  describe_table: DescribeTableArgs;
  find_definitions: FindDefinitionsArgs;
  find_tables: FindTablesArgs;
  list_reports: ListReportsArgs;
  propose_definition: ProposeDefinitionArgs;
  read_code: ReadCodeArgs;
  run_report: RunReportArgs;
  search_code: SearchCodeArgs;
  measure: MeasureArgs;
  query: QueryArgs;
  read_file: ReadFileArgs;
  run_js: RunJSArgs;
  render_cards: RenderCardsArgs;
  render_chart: RenderChartArgs;
  render_table: RenderTableArgs;
}

export type Tool = keyof ToolArgs;

export type BrowserTool = | "read_file" | "run_js" | "render_cards" | "render_chart" | "render_table";

/** A step may name a tool that is not here: one that a model made up, or a later release's. */
export const tools: Partial<Record<string, Declaration>> = {
  answer: {"noun":"Answer","runs":"connector","yields":"schema"},
  describe_table: {"noun":"Look-up","runs":"connector","yields":"schema"},
  find_definitions: {"noun":"Search","runs":"connector","yields":"schema"},
  find_tables: {"noun":"Search","runs":"connector","yields":"schema"},
  list_reports: {"noun":"Search","runs":"connector","yields":"schema"},
  propose_definition: {"noun":"Draft","runs":"connector","yields":"schema"},
  read_code: {"noun":"Look-up","runs":"connector","yields":"schema","reads_code":true},
  run_report: {"noun":"Report","runs":"connector","yields":"schema"},
  search_code: {"noun":"Search","runs":"connector","yields":"schema","reads_code":true},
  measure: {"noun":"Measure","runs":"connector","yields":"value","command":{"name":"/measure","purpose":"Show approved metrics","syntax":"/measure [name =] metric,… [by column,…] [every month] [in period] [compare previous] [with total] [where column = value and …]","example":"Such as /measure revenue, order_count by region every month in last_quarter"},"queries":true},
  query: {"noun":"Query","runs":"connector","yields":"value","command":{"name":"/sql","purpose":"Run a query","syntax":"/sql [in period] [name =] SELECT …","example":"With a name, every row is kept here for /js and /chart. After in last_month, read :from and :until."},"queries":true},
  read_file: {"noun":"File","runs":"browser","yields":"value"},
  run_js: {"noun":"Calculation","runs":"browser","yields":"value","command":{"name":"/js","purpose":"Calculate on its rows","syntax":"/js expression","example":"Such as exact.sum(orders.map(o =\u003e o.total))"}},
  render_cards: {"noun":"Cards","runs":"browser","yields":"display","command":{"name":"/cards","purpose":"Show one row as cards","syntax":"/cards dataset [column [format] [vs column] [higher|lower] [as label], …]","example":"Such as /cards totals revenue higher, refunds money vs refunds_before lower"}},
  render_chart: {"noun":"Chart","runs":"browser","yields":"display","command":{"name":"/chart","purpose":"Draw a chart","syntax":"/chart dataset type x [y,…] [as format] [with y2,… [as format]] [by series]","example":"Types: bar, stacked_bar, line, area, scatter, pie, histogram, heatmap, funnel, waterfall. Formats: money, percent, change, number:2, duration."}},
  render_table: {"noun":"Table","runs":"browser","yields":"display","command":{"name":"/table","purpose":"Show a table","syntax":"/table dataset [column [format] [sum|mean] [as label], …]","example":"End with pivot ROWS,… by COLUMNS of VALUE for a pivot."}},
};
