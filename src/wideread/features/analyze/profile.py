"""The frameworks that a project is built on."""

import re
from collections import Counter

from wideread.features.analyze.codebase import Codebase
from wideread.index.hints import Role, hinted_role
from wideread.index.imports.extractor import family_of
from wideread.index.imports.graph import Reach


def _named(pairs: str) -> dict[str, str]:
    return {
        key: name
        for name, _, keys in (pair.strip().rpartition("=") for pair in pairs.split(","))
        for key in keys.split()
    }


# By the start of what is imported.
_IMPORTED = {
    "python": _named(
        "Django=django, Django REST framework=rest_framework, Flask=flask, FastAPI=fastapi, Starlette=starlette,"
        "aiohttp=aiohttp, Tornado=tornado, SQLAlchemy=sqlalchemy, Pydantic=pydantic, Celery=celery, Click=click,"
        "Typer=typer, Jinja=jinja2, NumPy=numpy, pandas=pandas, PyTorch=torch, TensorFlow=tensorflow, JAX=jax,"
        "scikit-learn=sklearn, Streamlit=streamlit, Qt=PyQt5 PyQt6 PySide6, Scrapy=scrapy, Airflow=airflow,"
        "LangChain=langchain langchain_core, MCP=mcp fastmcp, pytest=pytest, unittest=unittest"
    ),
    "javascript": _named(
        "React=react, React Native=react-native, Next.js=next, Vue=vue, Nuxt=nuxt, Angular=@angular,"
        "Svelte=svelte @sveltejs, Solid=solid-js, Astro=astro, Express=express, Fastify=fastify, Koa=koa,"
        "Hono=hono, NestJS=@nestjs, Electron=electron, Redux=redux @reduxjs, RxJS=rxjs, Prisma=@prisma,"
        "TypeORM=typeorm, Sequelize=sequelize, Mongoose=mongoose, GraphQL=graphql, MCP=@modelcontextprotocol,"
        "Jest=@jest, Vitest=vitest, Mocha=mocha, Playwright=@playwright"
    ),
    "go": _named(
        "Gin=github.com/gin-gonic/gin, Echo=github.com/labstack/echo, Fiber=github.com/gofiber/fiber,"
        "chi=github.com/go-chi/chi, Cobra=github.com/spf13/cobra, GORM=gorm.io, gRPC=google.golang.org/grpc,"
        "Kubernetes=k8s.io, Testify=github.com/stretchr/testify"
    ),
    "rust": _named(
        "Tokio=tokio, Axum=axum, Actix Web=actix_web actix-web, Rocket=rocket, Serde=serde, clap=clap,"
        "Diesel=diesel, SQLx=sqlx, Bevy=bevy, Tauri=tauri"
    ),
    "jvm": _named(
        "Spring=org.springframework, Quarkus=io.quarkus, Micronaut=io.micronaut, Ktor=io.ktor,"
        "Hibernate=org.hibernate, Android=android androidx, JUnit=org.junit"
    ),
    "c": _named("Boost=boost, Qt=QtCore QtWidgets QObject, GTK=gtk, GoogleTest=gtest"),
}
TEST_FRAMEWORKS = frozenset(
    "pytest unittest Jest Vitest Mocha Playwright Testify JUnit GoogleTest RSpec PHPUnit xUnit NUnit".split()
)
# For what is used without an import that we resolve: by the end of a manifest's name, and a word in it.
_DECLARED = {
    "Gemfile": _named("Rails=rails, Sinatra=sinatra, RSpec=rspec rspec-rails"),
    "composer.json": _named(
        "Laravel=laravel/framework, Symfony=symfony/framework-bundle, PHPUnit=phpunit/phpunit"
    ),
    ".csproj": _named(
        "ASP.NET Core=Microsoft.NET.Sdk.Web, Entity Framework=Microsoft.EntityFrameworkCore, xUnit=xunit, NUnit=NUnit"
    ),
    "package.json": _named("Next.js=next, Nuxt=nuxt, Jest=jest, Vitest=vitest, Mocha=mocha"),
}
_MOST_MANIFESTS = 50
_FILES_PER_USE = 300


def frameworks(codebase: Codebase) -> list[str]:
    """The most used first. What only the tests import is not the project's."""
    uses: Counter[str] = Counter()
    outside = (Reach.EXTERNAL, Reach.STANDARD)
    for path, imports in codebase.index.imports.imports.items():
        known = _IMPORTED.get(family_of(path) or "", {})
        modules = {each.module for each in imports if each.reach in outside}
        names = {known[start] for module in modules for start in _starts(module) if start in known}
        uses.update(names if path in codebase.judged else names & TEST_FRAMEWORKS)
    # What a large project imports in a corner or two is an option, not a foundation.
    uses = Counter(
        {name: count for name, count in uses.items() if count * _FILES_PER_USE >= len(codebase.judged)}
    )
    manifests = [
        (path, ending)
        for path in codebase.snapshot.files
        for ending in _DECLARED
        if path.endswith(ending) and hinted_role(path) not in (Role.TEST, Role.DOCS)
    ]
    for path, ending in manifests[:_MOST_MANIFESTS]:
        words = re.findall(r"""["']([\w./-]+)["']""", codebase.snapshot.load(path).text)
        uses.update({_DECLARED[ending][word] for word in words if word in _DECLARED[ending]})
    return sorted(uses, key=lambda name: (-uses[name], name))


def _starts(module: str) -> list[str]:
    return [module[: found.start()] for found in re.finditer(r"[./:]|$", module)]
