<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout is the formatter's job; these rules are about mistakes, names and size. -->
<module name="Checker">
  <module name="FileLength">
    <property name="max" value="600"/>
  </module>
  <!-- This facade shows all calls of a communicator on one page. -->
  <module name="SuppressionSingleFilter">
    <property name="files" value="jmpi/Communicator\.java"/>
    <property name="checks" value="FileLength"/>
  </module>
  <!-- These names are fixed by the APIs that the module stands in for. -->
  <module name="SuppressionSingleFilter">
    <property name="files" value="compat/src/main"/>
    <property name="checks" value="TypeName|MethodName|MemberName|ConstantName"/>
  </module>
  <!-- JMH names a benchmark after its method, and users know these by IMB's names. -->
  <module name="SuppressionSingleFilter">
    <property name="files" value="jmpi/perf/jmh/Imb.java"/>
    <property name="checks" value="MethodName"/>
  </module>
  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="UnusedImports"/>
    <module name="RedundantImport"/>
    <module name="UnusedLocalVariable"/>
    <module name="RedundantModifier"/>
    <module name="ModifierOrder"/>
    <module name="NeedBraces"/>
    <module name="EmptyStatement"/>
    <module name="EmptyCatchBlock"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="StringLiteralEquality"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="SimplifyBooleanReturn"/>
    <module name="MultipleVariableDeclarations"/>
    <module name="OneTopLevelClass"/>
    <module name="UpperEll"/>
    <module name="TypeName"/>
    <module name="MethodName"/>
    <module name="MemberName"/>
    <module name="ParameterName"/>
    <module name="ConstantName"/>
    <module name="TodoComment">
      <property name="format" value="TODO|FIXME"/>
    </module>
    <module name="MethodLength">
      <property name="max" value="70"/>
    </module>
    <module name="NestedIfDepth">
      <property name="max" value="2"/>
    </module>
  </module>
</module>
