<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.jmpi</groupId>
    <artifactId>jmpi-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>jmpi</artifactId>
  <name>jmpi</name>
  <description>The one dependency that a program needs: the API, grids and the transports</description>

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
      <artifactId>jmpi-transport-shm</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.jmpi</groupId>
      <artifactId>jmpi-transport-tcp</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.jmpi</groupId>
      <artifactId>jmpi-transport-ucx</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The jar is empty. Without a name of its own, it would take that of core's module. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>jmpi.runtime</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
        <!-- Maven Central wants these of every jar, and takes placeholders where there is no code. -->
        <executions>
          <execution>
            <id>sources</id>
            <goals>
              <goal>jar</goal>
            </goals>
            <configuration>
              <classifier>sources</classifier>
              <classesDirectory>${root.dir}</classesDirectory>
              <includes>
                <include>README.md</include>
              </includes>
            </configuration>
          </execution>
          <execution>
            <id>javadoc</id>
            <goals>
              <goal>jar</goal>
            </goals>
            <configuration>
              <classifier>javadoc</classifier>
              <classesDirectory>${root.dir}</classesDirectory>
              <includes>
                <include>README.md</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
