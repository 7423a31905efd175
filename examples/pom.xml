<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.jmpi</groupId>
    <artifactId>jmpi-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>jmpi-examples</artifactId>
  <name>jmpi-examples</name>
  <description>Example programs; each also runs straight from its source file</description>

  <properties>
    <!-- Examples have no package to mark, so the checker is told to cover every top-level class. -->
    <checker.scope>-XepOpt:NullAway:AnnotatedPackages=com.example,[A-Z][A-Za-z0-9]* -Xep:DefaultPackage:OFF</checker.scope>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.jmpi</groupId>
      <artifactId>jmpi-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.jmpi</groupId>
      <artifactId>jmpi-grid</artifactId>
    </dependency>
    <dependency>
      <groupId>io.jmpi</groupId>
      <artifactId>jmpi-native-mpi</artifactId>
    </dependency>
  </dependencies>

  <build>
    <sourceDirectory>${project.basedir}</sourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <includes>
            <include>*.java</include>
            <include>consumer/src/main/**/*.java</include>
          </includes>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
