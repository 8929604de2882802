import { expect } from 'vitest';
import { tempFolder, writeFiles } from '../support/project';
import { copyOf, having, probeRun } from './ecosystem-support';

/** The SDK's own test platform, with a framework small enough to need no package. */
const ADAPTER = `using System.Reflection;
using Microsoft.VisualStudio.TestPlatform.ObjectModel;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Adapter;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Logging;
class Fact : Attribute {}
[FileExtension(".dll"), DefaultExecutorUri(Id), ExtensionUri(Id)]
public class Adapter : ITestDiscoverer, ITestExecutor {
  const string Id = "executor://small";
  public void DiscoverTests(IEnumerable<string> s, IDiscoveryContext c, IMessageLogger l, ITestCaseDiscoverySink k) {}
  public void RunTests(IEnumerable<TestCase> tests, IRunContext context, IFrameworkHandle handle) {}
  public void Cancel() {}
  public void RunTests(IEnumerable<string> sources, IRunContext context, IFrameworkHandle handle) {
    var filter = context.GetTestCaseFilter(new[] { "FullyQualifiedName" }, _ => TestCaseProperties.FullyQualifiedName);
    foreach (var method in GetType().Assembly.GetTypes().SelectMany(type => type.GetMethods())) {
      var test = new TestCase($"{method.DeclaringType}.{method.Name}", new Uri(Id), sources.First());
      if (!method.IsDefined(typeof(Fact)) || filter?.MatchTestCase(test, _ => test.FullyQualifiedName) == false) continue;
      var outcome = (bool)method.Invoke(null, null) ? TestOutcome.Passed : TestOutcome.Failed;
      handle.RecordResult(new TestResult(test) { Outcome = outcome, Duration = TimeSpan.FromMilliseconds(2) });
    }
  }
}`;
const PROJECT = `<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
    <AssemblyName>Calc.TestAdapter</AssemblyName>
    <IsTestProject>true</IsTestProject>
    <ImplicitUsings>true</ImplicitUsings>
    <UseSharedCompilation>false</UseSharedCompilation>
    <GenerateRuntimeConfigurationFiles>true</GenerateRuntimeConfigurationFiles>
  </PropertyGroup>
  <ItemGroup>
    <Reference Include="$(MSBuildExtensionsPath)Microsoft.VisualStudio.TestPlatform.ObjectModel.dll" />
    <Reference Include="$(MSBuildExtensionsPath)testhost.dll" />
    <None Include="$(MSBuildExtensionsPath)Microsoft.*TestPlatform.*.dll;$(MSBuildExtensionsPath)Newtonsoft.Json.dll"
      Link="%(Filename)%(Extension)" CopyToOutputDirectory="Always" />
  </ItemGroup>
</Project>`;

having('dotnet')(
  'dotnet test names a test alike whole, and narrowed in a copy',
  { timeout: 600_000 },
  async () => {
    const folder = tempFolder({
      '.gitignore': 'bin\nobj',
      'nuget.config': '<configuration><packageSources><clear /></packageSources></configuration>',
      'Calc.csproj': PROJECT,
      'Adapter.cs': ADAPTER,
      'SumTests.cs':
        'class SumTests {\n[Fact] public static bool Adds() => false;\n[Fact] public static bool Zero() => true; }',
      'OtherTests.cs': 'class OtherTests {\n[Fact] public static bool Other() => true; }',
    });
    const found = { failures: ['SumTests.Adds'], files: { 'SumTests.Adds': 'SumTests.cs' } };
    const seconds = 200;
    const whole = await probeRun(folder, { seconds });
    expect(whole, whole.output).toMatchObject({ ...found, ran: 3 });
    const narrowed = await probeRun(folder, { tests: ['SumTests.cs'], cwd: copyOf(folder), seconds });
    expect(narrowed).toMatchObject({ ...found, passes: ['SumTests.Zero'] });
    writeFiles(folder, { 'OtherTests.cs': 'class OtherTests { int a = b; }' });
    expect((await probeRun(folder, { seconds })).failures).toEqual([
      "error: OtherTests.cs: CS0103: The name 'b' does not exist in the current context [Calc.csproj]",
    ]);
  },
);
