"""A line that ends in `!name` must be flagged as that, and no other may be."""

import re

import pytest

FAULTS = {"skip": "skipped-test", "focus": "focused-test", "none": "no-assertion", "empty": "empty-test"}
HELPERS = {"tests/helpers.py": "def same(a):\n    inner(a)\ndef inner(a):\n    assert a\n"}
FILES = {
    "tests/test_a.py": """
def test_bare(): !none
    expected = run("assert")  # assert
def test_check_empty(): !empty
    '''Later.'''
def test_raises():
    with pytest.raises(E): run()
def test_mock(m): m.assert_called_once()
def test_helper_elsewhere(): same(run())
def test_does_not_raise(): run()
@pytest.fixture
def test_client(): yield 1
@pytest.mark.skipif(WIN, reason="x")
def test_conditional():
    if old: pytest.skip("x")
    assert run()
@pytest.mark.skip(reason="x")
def test_off(): pass !skip
@unittest.skip("x")
class TestOff: !skip
    def test_a(self): pass
class A(TestCase):
    def test_a(self): !skip
        self.skipTest("x")
class View:
    def test_func(self): go()
""",
    "tests/test_off.py": "pytestmark = pytest.mark.skip('x') !skip\ndef test_a(): pass\n",
    "a.test.ts": """
const good = (x) => { expect(x).toBe(1) };
describe.only("a", () => { !focus
  it("bare", () => { run("expect(") }); !none
  it("empty", () => {}); !empty
  it("helper", () => good(run()));
  it("snapshot", () => { expect(run()).toMatchSnapshot() });
  it("chai", () => { run().should.equal(1) });
  it("callback", (done) => { run(done) });
  it("query", () => { screen.getByText("x") });
  it.each([1])("each", (n) => { run(n) }); !none
  fit("f", () => { expect(1) }); !focus
  xit("x", () => {}); !skip
  it.todo("later"); !skip
  it.skipIf(win)("conditional", () => { expect(1) });
  test("tap", { skip: win }, (t) => { t.equal(1, 1) });
  test("option", { skip: true }, (t) => {}); !skip
  test("playwright", () => { test.skip(mobile, "why"); expect(1) });
  if (win) { it.skip("here", () => {}) }
  model.fit("x", () => {}); /a/.test("x");
});
""",
    "a_test.go": """package a
func TestMain(m *testing.M) { m.Run() }
func TestBare(t *testing.T) { t.Parallel(); t.Log(run()) } !none
func TestSub(t *testing.T) { t.Run("a", func(t *testing.T) { run() }) } !none
func TestHelper(t *testing.T) { other.Same(t, run()) }
func TestShort(t *testing.T) { if short { t.Skip("x") }; t.Errorf("x") }
func TestOff(t *testing.T) { t.Skip("x"); t.Fatal() } !skip
""",
    "src/a.rs": """
#[test]
fn bare() { println!("{}", run()); } !none
#[test]
#[should_panic]
fn bad() { run(); }
#[tokio::test]
async fn result() -> R { run().await?; Ok(()) }
#[test]
#[cfg_attr(miri, ignore)]
fn conditional() { assert_eq!(1, 1); }
#[test]
#[ignore = "slow"]
fn off() { } !skip
""",
    "CartTest.java": """class ATest {
  @Test void bare() { run(); } !none
  @Test void mock() { verify(m).run(); }
  @Test(expected = E.class) public void bad() { run(); }
  @Test @DisabledOnOs(WINDOWS) void conditional() { assumeTrue(x); assertThat(x); }
  @Test @Disabled("x") void off() { } !skip
}""",
    "CartTest.kt": """class ATest {
  @Test
  fun `is bare`() { go() } !none
  @Test
  fun bad() { assertThrows<E> { go() } }
  @Test
  @Ignore
  fun off() { } !skip
}
class B : FunSpec({
  test("good") { go() shouldBe 1 }
  xtest("off") { } !skip
  test("f:one") { go() shouldBe 1 } !focus
})
""",
    "spec/a_spec.rb": """
RSpec.describe A, :focus do !focus
  it "is bare" do !none
    run
  end
  it { is_expected.to be_valid }
  it "comes later" !skip
  it "is off" do !skip
    skip "x"
  end
  it "is conditional" do
    skip "x" if windows?
    expect { run }.to raise_error
  end
  def test_bare; run; end !none
  def test_good; refute run; end
end
""",
    "tests/ATest.php": """<?php
class ATest extends TestCase {
  public function testBare() { run(); } !none
  /** @test */
  public function annotated() { run(); } !none
  public function testBad() { $this->expectException(E::class); run(); }
  #[DoesNotPerformAssertions]
  public function testRuns() { run(); }
  public function testOff() { $this->markTestSkipped('x'); } !skip
  public function testConditional() { if ($w) { $this->markTestSkipped('x'); } self::assertTrue(1); }
}
it('is bad', function () { run(); })->throws(E::class);
it('is one', function () { expect(1)->toBe(1); })->only(); !focus
""",
    "CartTests.cs": """class ATests {
  [Fact] public void Bare() { Run(); } !none
  [Fact] public void Fluent() => Run().Should().Be(1);
  [Test] public void Mock() { m.Received().Run(); }
  [TestCase(1, ExpectedResult = 1)] public int Result(int a) => Run(a);
  [Fact(Skip = "x")] public void Off() { } !skip
  [Fact(Skip = "x", SkipUnless = nameof(Unix))] public void Conditional() { Assert.True(x); }
}""",
}


@pytest.mark.parametrize("path", FILES)
def test_flaws_are_found_and_sound_tests_are_left_alone(project, path):
    marks = [re.search(r" !(\w+)$", line) for line in FILES[path].split("\n")]
    project.write({path: re.sub(r"(?m) !\w+$", "", FILES[path]), **HELPERS})
    result = project.call("coverage_assess", analysisTypes=["quality"])
    assert {each["line"]: each["type"] for each in result["quality"]} == {
        line: FAULTS[mark[1]] for line, mark in enumerate(marks, 1) if mark
    }
    assert result["unchecked"] == []


def test_tests_in_another_language_are_not_passed_as_sound(project):
    project.write({"tests/a_test.lua": "it('x', function() end)\n"})
    assert "a_test.lua" in project.call("coverage_assess", analysisTypes=["quality"])["unchecked"][0]
