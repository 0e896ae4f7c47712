"""The imports of Ruby and PHP, where most files are found by an autoloader."""

import json

from tests.index.test_imports import check

RAILS = {
    "app/models/story.rb": """\
class Story < ApplicationRecord       @@ app/models/application_record.rb
  LIMIT = 5
  def author = User.find(LIMIT)       @@ app/models/user.rb
  def page = API::HTMLPage.new        @@ app/models/api/html_page.rb
  def text = String.new("Tag") # Tag
  def guard = Rack::Attack
end""",
    "app/models/user.rb": "class User\n  def most = Story::LIMIT @@ app/models/story.rb\nend",
    "app/models/tag.rb": "class Tag; end",
    "app/models/application_record.rb": "class ApplicationRecord < ActiveRecord::Base; end",
    "app/models/api/html_page.rb": "class API::HTMLPage; end",
    "app/models/admin/user.rb": """\
module Admin
  class User < ::User                 @@ app/models/user.rb
  end
end""",
    "app/models/admin/panel.rb": """\
module Admin
  class Panel
    def owner = User                  @@ app/models/admin/user.rb
  end
end
class Admin::Report
  def owner = User                    @@ app/models/user.rb
end""",
    "lib/string.rb": "class String\n  def shout = upcase\nend",
    "config/initializers/rack_attack.rb": "class Rack::Attack\n  throttle\nend",
    "test/models/tag_test.rb": "class TagTest < ActiveSupport::TestCase; end @@ app/models/tag.rb",
}


def test_ruby_constants_lead_where_the_autoloader_would(project):
    check(project, RAILS)


def test_ruby_requires(project):
    files = {
        "lib/shop.rb": """\
require 'shop/cart'                                 @@ lib/shop/cart.rb
require "shop/pay"                                  @@ shop-pay/lib/shop/pay.rb
require_relative 'shop/cart'                        @@ lib/shop/cart.rb
require_relative 'gone'                             @@ ?
require File.expand_path('../shop/cart', __FILE__)  @@ lib/shop/cart.rb
require File.join(File.dirname(__FILE__), 'shop', 'cart') @@ lib/shop/cart.rb
require "#{__dir__}/shop/cart"                      @@ lib/shop/cart.rb
require "shop/#{name}"                              @@ ?
require 'net/http'                                  @@ std:net
require 'rack/utils'                                @@ ext:rack
autoload :Cart, 'shop/cart'                         @@ lib/shop/cart.rb
params.require('shop/cart'); load(record) # require 'shop/cart'
""",
        "spec/shop_spec.rb": "require 'spec_helper' @@ spec/spec_helper.rb\nrequire 'shop' @@ lib/shop.rb",
    }
    others = (
        "lib/shop/cart.rb shop-pay/lib/shop/pay.rb spec/spec_helper.rb spec/fixtures/gem/lib/rack/utils.rb"
    )
    check(project, files | dict.fromkeys(others.split(), ""))


COMPOSER = {
    "composer.json": json.dumps({"autoload": {"psr-4": {"App\\": "src/"}}}),
    "src/Models/User.php": "<?php namespace App\\Models; class User {}",
    "src/Models/Post.php": "<?php namespace App\\Models; class Post {}",
    "src/Models/Tag.php": "<?php namespace App\\Models; enum Tag {}",
    "src/Models/Team.php": "<?php namespace App\\Models; interface Team {}",
    "src/Http/Base.php": "<?php namespace App\\Http; class Base {}",
    "src/Http/Post.php": "<?php namespace App\\Http; class Post {}",
    "src/Http/Logs.php": "<?php namespace App\\Http; trait Logs {}",
    "src/helpers.php": "<?php function url() {}",
    "src/text.php": "<?php namespace App\\Text; function slug() {} function trim() {}",
}


def test_php_names_and_requires(project):
    main = r"""<?php
namespace App\Http;
use App\Models\{User as Person, Post};    @@ src/Models/User.php src/Models/Post.php
use App\Models;
use App\Models\Gone;                      @@ ?
use function App\Text\slug, App\Text\trim; @@ src/text.php
use Psr\Log\LoggerInterface, Exception;   @@ ext:Psr\Log std:Exception
require_once __DIR__ . '/../helpers.php'; @@ src/helpers.php
include dirname(__DIR__, 2) . "/src/text.php"; @@ src/text.php
require $computed;                        @@ ?
class Main extends Base {                 @@ src/Http/Base.php
    use Logs;                             @@ src/Http/Logs.php
    function show(Post $post, Person $by): self {
        Models\Tag::from(strlen('Team')); @@ src/Models/Tag.php
        $by instanceof \App\Models\Team;  @@ src/Models/Team.php
        return url(new \DateTime());      @@ src/helpers.php
    }
}"""
    check(project, COMPOSER | {"src/Http/Main.php": main})


def test_names_are_found_beyond_the_target(project):
    files = {
        "web/a.php": "<?php\nuse App\\Models\\User; @@ out:src/Models/User.php",
        "web/b.rb": "Tag.first @@ out:app/models/tag.rb",
        "app/models/tag.rb": "class Tag; end",
    }
    check(project, COMPOSER | files, target="web")


def test_only_files_that_require_each_other_are_a_fault_of_load_order(project):
    project.write(
        {
            "app/models/a.rb": "class A\n  def b = B\nend",
            "app/models/b.rb": "class B\n  def a = A\nend",
            "lib/c.rb": "require 'd'",
            "lib/d.rb": "require_relative 'c'",
            "src/E.php": "<?php class E { public F $f; }",
            "src/F.php": "<?php class F { public E $e; }",
        }
    )
    cycles = project.call("architecture_map", granularity="file")["cycles"]
    assert [(cycle["severity"], cycle["members"][0]) for cycle in cycles] == [
        ("high", "lib/c.rb"),
        ("low", "app/models/a.rb"),
        ("low", "src/E.php"),
    ]


def test_coverage_tells_namesakes_apart_by_the_imports(project):
    model = "<?php namespace App\\{}; class Post {{ function show() {{ return 1; }} }}"
    project.write(
        {
            "src/Models/Post.php": model.format("Models"),
            "src/Http/Post.php": model.format("Http"),
            "tests/PostTest.php": "<?php use App\\Models\\Post; class PostTest { function testIt() { new Post(); } }",
        }
    )
    assert [gap["file"] for gap in project.call("coverage_assess")["gaps"]] == ["src/Http/Post.php"]


def test_migrations_do_not_keep_an_application_in_one_component(project):
    paths = [f"app/{part}/a{n}.rb" for part in ("models", "jobs") for n in range(12)]
    paths += [f"db/migrate/{n}_add.rb" for n in range(20)] + [
        f"part{n}/{name}.rb" for n in range(10) for name in "ab"
    ]
    components = project.write(dict.fromkeys(paths, "")).call("architecture_map")["components"]
    assert {"app/models", "app/jobs"} <= {component["name"] for component in components}
