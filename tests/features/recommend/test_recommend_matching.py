"""The matcher, on a small catalogue of its own, so that these hold whatever the real one lists."""

import pytest

from wideread.domain.servers import Server
from wideread.features.recommend.catalog.matching import matches_in, one_for_each_need

SERVERS = {
    server.id: server
    for server in [
        Server("postgres", signals=("Postgres", "PostgreSQL", "psycopg")),
        Server("mongodb", signals=("MongoDB",)),
        Server("redis", signals=("Redis",)),
        Server("bigquery", signals=("BigQuery",)),
        Server("opensearch", signals=("OpenSearch",)),
        Server("azure", signals=("Azure",)),
        Server("devops", signals=("Azure DevOps",)),
        Server("playwright", need="browser", signals=("Playwright",)),
        Server("puppeteer", need="browser", signals=("Puppeteer",)),
        Server("github", tags=("ci",), signals=("GitHub Actions",), weak_signals=("GitHub",)),
        Server("stripe", tags=("payments",), weak_signals=("Stripe",)),
        Server("linear", tags=("issues",), weak_signals=("Linear",)),
        Server("notion", tags=("wiki",), weak_signals=("Notion",)),
        Server("slack", tags=("messaging",), weak_signals=("Slack",)),
        Server("sentry", tags=("errors",), weak_signals=("Sentry",)),
    ]
}

SENTENCES = {
    "We will not use Redis.": "",
    "We won\u2019t be using Redis or MongoDB.": "",
    "We will not use Kafka, MongoDB, or Redis; Postgres is enough.": "postgres",
    "We will not\nuse Redis.": "",
    "There is no need for Redis, and Postgres holds the jobs.": "postgres",
    "No Redis, just Postgres.": "postgres",
    "Neither Redis nor MongoDB is needed.": "",
    "Redis is not required.": "",
    "An early sketch had Redis for this.": "",
    "MongoDB came up, and needs a server.": "",
    "When Redis was last written, a version is stored.": "redis",
    "Rows that were rejected go to Postgres.": "postgres",
    "A customer loads the export into their BigQuery.": "",
    'The parser reads "ran Redis in production" as one skill.': "",
    "If that is ever built, on Redis, it gets its own design.": "",
    "| Idea | Outcome |\n|---|---|\n| Redis for sessions | Too few users |": "",
    "| Part | Until March | From March |\n|---|---|---|\n| Store | MongoDB | Postgres |": "postgres",
    "Redis and MongoDB were rejected.": "",
    "Postgres instead of MongoDB.": "postgres",
    "Instead of MongoDB, Postgres stores the orders.": "postgres",
    "We chose Postgres over MongoDB.": "postgres",
    "Use Postgres, not MongoDB.": "postgres",
    "Without a cache, Postgres takes every read.": "postgres",
    "If the key is not found, read it from Postgres.": "postgres",
    "We use not only Redis but also Postgres.": "postgres redis",
    "When Redis is not available, requests pass.": "redis",
    "To avoid overloading Postgres, writes are batched.": "postgres",
    "The job removes old rows from Postgres.": "postgres",
    "Orders live in Postgres. We will not use Postgres for search.": "postgres",
    "MongoDB holds orders. MongoDB is slow.\n\nWe are migrating from MongoDB to Postgres.": "postgres",
    "Replace MongoDB with Postgres.": "postgres",
    "Postgres replaces MongoDB.": "postgres",
    "MongoDB will be replaced by Postgres.": "postgres",
    "# MongoDB to Postgres migration": "postgres",
    "Migrate sessions from Postgres to Redis. Orders stay in Postgres.": "postgres redis",
    "Rows are copied from Postgres to BigQuery.": "bigquery postgres",
    "We considered Redis. Redis is fast. We went with Postgres.": "postgres",
    "We evaluated Redis and Postgres, and chose Postgres.": "postgres",
    "We may add Redis later.": "",
    "Postgres for now, but Redis in a future release.": "postgres",
    "Redis would add a service to run.": "",
    "Keys are idempotent, like Stripe does.": "",
    "A Notion-style editor, similar to Linear or Slack.": "",
    "We would like Redis to hold sessions.": "redis",
    "Cache in ~~Redis~~ Postgres. <!-- MongoDB? -->": "postgres",
    "A linear scan leaves slack, and a stripe has no notion of a sentry.": "",
    "## Linear Regression\n\nLinear models are simple. Slack is the time a task can slip.": "",
    "The Sentry guards the gate. Each Sentry has ten lives.": "",
    "Errors go to Sentry, and alerts to Slack.": "sentry slack",
    "Stripe handles payments.": "stripe",
    "- **Issues**: Linear": "linear",
    "The user clicks Linear to change the easing.": "",
    "Nobody sees a card, because Stripe hosts the form.": "stripe",
    "Redis was slow. Redis lost data.\n\nThis design removes Redis and fixes the query.": "",
    "Redis holds the lock.\n\nOn renewal, replace the Redis key.": "redis",
    "Should we switch to Postgres? No.": "",
    "One big query rediscovers it.": "",
    "```ts\nconst openSearch = () => setOpen(true)\nconst bigQuery = sql()\n```": "",
    "```tsx\n<Bar onOpenSearch={handleOpenSearch} />\n<OpenSearchButton />\n<OpenSearch />\n```": "",
    "```go\nfunc (u *UI) OpenSearch() {}\n```": "",
    "Redis and Postgres stay. The shortcut calls `openSearch()`, or openSearch.": "postgres redis",
    "```ts\nconst openSearchClient = connect()\n```": "opensearch",
    "```python\nclient = OpenSearch(hosts)\nsink = BigQuerySink()\n```": "bigquery opensearch",
    "Set `OPENSEARCH_URL`.": "opensearch",
    "Logs go to OpenSearch.": "opensearch",
    "Pipelines run in Azure DevOps.": "devops",
    "See https://github.com/acme/redis-notes and https://redis.io/docs.": "",
    "```python\nimport stripe\nimport psycopg2\nlayer = nn.Linear(3, 4)\n```": "postgres stripe",
    "Set `SENTRY_DSN` and SLACK_BOT_TOKEN.": "sentry slack",
    "```\nstripe_size = 64\nsentry.patrol()\neasing: 'linear'\n```": "",
    '```json\n{"@linear/sdk": "^2.0.0"}\n```': "linear",
    "```ts\n// No Redis here\nconst db = createPostgresPool()\n```": "postgres",
    "```mermaid\ngraph TD\n  API --> P[Stripe]\n  API --> C[(Redis)]\n```": "redis stripe",
}
STRUCTURES = {
    "# App\n## Non-goals\n- Redis\n### More\nMongoDB\n## Storage\nPostgres": "postgres",
    "# Future payments\nPostgres holds them.": "postgres",
    "App\n===\n\nOut of scope\n---\nRedis\n\nStorage\n---\nPostgres": "postgres",
    "# App\n## Goals and non-goals\n**Goals**\n- Postgres\n\n**Non-goals**\n- Redis": "postgres",
    "Out of scope:\n- Redis\n\nOrders are in Postgres.": "postgres",
    "- Future work\n  - Redis\n- Storage\n  - Postgres": "postgres",
    "- Store: Postgres\n- Alternatives: MongoDB": "postgres",
    "# App\n## Alternatives\n- MongoDB: flexible\n- Postgres (chosen): familiar": "postgres",
    "# App\n## Alternatives\n### MongoDB\nFlexible.\n### Postgres\nFamiliar.\n\nVerdict: chosen": "postgres",
    "# App\n## Alternatives\nRedis is fast. We chose Postgres.": "postgres",
    "# App\n### Option 1: MongoDB\nFlexible.\n### Option 2: Postgres\nFamiliar.\n\nWe chose option 2.": "postgres",
    "# App\n## Future work\n```sh\n# Setup\nrun redis\n```\nMongoDB": "",
    "| Option | Verdict |\n|---|---|\n| MongoDB | Rejected |\n| Postgres | Chosen |": "postgres",
    "| Need | Choice | Alternatives |\n|---|---|---|\n| Store | Postgres | MongoDB, Redis |": "postgres",
    "| Before | After |\n|---|---|\n| MongoDB | Postgres |": "postgres",
    "| Store | Public |\n|---|---|\n| Postgres | No |": "postgres",
    "| | MongoDB | Postgres (chosen) |\n|---|---|---|\n| Joins | no | yes |": "postgres",
}


@pytest.mark.parametrize(("design", "expected"), [*SENTENCES.items(), *STRUCTURES.items()])
def test_only_what_the_design_uses_is_matched(design, expected):
    assert sorted(match.server.id for match in matches_in(design, SERVERS)) == expected.split()


def test_the_most_named_comes_first_and_alone_for_its_need():
    design = "Redis caches.\n\nPlaywright tests.\n\nPuppeteer crawls.\n\nPuppeteer prints."
    best = one_for_each_need(matches_in(design, SERVERS))
    assert [match.server.id for match in best] == ["puppeteer", "redis"]


def test_the_evidence_of_a_long_line_is_the_part_with_the_name():
    design = "Title\n\n" + "word " * 500 + "in Redis " + "word " * 500
    [(line, text)] = matches_in(design, SERVERS)[0].evidence
    assert (line, "Redis" in text, text in design, len(text) <= 240) == (3, True, True, True)
