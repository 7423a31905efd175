package jmpi.junit;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.platform.commons.support.AnnotationSupport;

/** Makes one test of an {@link MpiTest} for each number of ranks. */
final class MpiTestProvider implements TestTemplateInvocationContextProvider {
    private record Size(MpiTest test, int ranks) implements TestTemplateInvocationContext {
        @Override
        public String getDisplayName(int index) {
            return ranks + (ranks == 1 ? " rank" : " ranks");
        }

        @Override
        public List<Extension> getAdditionalExtensions() {
            return List.of(new JobExtension(test, ranks));
        }
    }

    @Override
    public boolean supportsTestTemplate(ExtensionContext context) {
        return AnnotationSupport.isAnnotated(context.getTestMethod(), MpiTest.class);
    }

    @Override
    public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
        MpiTest test = AnnotationSupport.findAnnotation(context.getTestMethod(), MpiTest.class)
                .orElseThrow();
        if (IntStream.of(test.ranks()).min().orElse(0) < 1 || test.timeoutSeconds() < 1) {
            throw new ExtensionConfigurationException(
                    "@MpiTest needs at least one number of ranks, and each, like timeoutSeconds, must be 1 or more");
        }
        return IntStream.of(test.ranks()).mapToObj(ranks -> new Size(test, ranks));
    }
}
