package jmpi.faults;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.MethodModel;
import java.lang.classfile.MethodTransform;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.classfile.instruction.NewPrimitiveArrayInstruction;
import java.lang.classfile.instruction.NewReferenceArrayInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.net.URL;

/**
 * Loads core and its tests anew, with a {@link Faults} site at each of the product's allocations and method entries.
 */
final class InstrumentingLoader extends ClassLoader {
    private final ClassFile files = ClassFile.of(
            ClassFile.ClassHierarchyResolverOption.of(ClassHierarchyResolver.ofResourceParsing(getParent())));

    InstrumentingLoader() {
        super(InstrumentingLoader.class.getClassLoader());
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith("jmpi.") || name.startsWith("jmpi.ffi.") || name.startsWith("jmpi.faults.")) {
            return super.loadClass(name, resolve);
        }
        if (findLoadedClass(name) instanceof Class<?> loaded) {
            return loaded;
        }
        URL file = getParent().getResource(name.replace('.', '/') + ".class");
        try (InputStream stream = file.openStream()) {
            byte[] bytes = stream.readAllBytes();
            bytes = file.getPath().contains("/test-classes/") ? bytes : instrument(name, bytes);
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    private byte[] instrument(String type, byte[] bytes) {
        return files.transformClass(files.parse(bytes), (builder, element) -> {
            if (element instanceof MethodModel method && !method.methodName().equalsString("<clinit>")) {
                builder.transformMethod(
                        method, MethodTransform.transformingCode(new Sites(type + "." + method.methodName())));
            } else {
                builder.with(element);
            }
        });
    }

    private record Sites(String method) implements CodeTransform {
        @Override
        public void atStart(CodeBuilder code) {
            // A stack that had room to enter a call has room to leave it.
            if (!method.equals("jmpi.internal.startup.runtime.CallGate.leave")) {
                addSite(code, Faults.Kind.CALL);
            }
        }

        /** A dynamic call site makes a lambda or a string. */
        @Override
        public void accept(CodeBuilder code, CodeElement element) {
            if (element instanceof NewObjectInstruction
                    || element instanceof NewPrimitiveArrayInstruction
                    || element instanceof NewReferenceArrayInstruction
                    || (element instanceof InvokeDynamicInstruction site
                            && site.typeSymbol().parameterCount() > 0)) {
                addSite(code, Faults.Kind.ALLOCATION);
            }
            code.with(element);
        }

        private void addSite(CodeBuilder code, Faults.Kind kind) {
            code.loadConstant(Faults.register(kind, method))
                    .invokestatic(ClassDesc.of(Faults.class.getName()), "pass", MethodTypeDesc.ofDescriptor("(I)V"));
        }
    }
}
